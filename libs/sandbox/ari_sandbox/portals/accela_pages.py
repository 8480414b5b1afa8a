"""Accela's markup, with the traps of the real thing."""

from collections.abc import Iterable, Sequence
from datetime import date
from html import escape

from ari_sandbox.portals.county import Fee, Inspection, Permit

ID = "ctl00_PlaceHolderMain_"
NAME = "ctl00$PlaceHolderMain$"
CRITERION = NAME + "generalSearchForm$"
GRID = NAME + "dgvPermitList$gdvPermitList"
EXPORT = GRID + "$gdvPermitListtop4btnExport"
REFRESH_INSPECTIONS = NAME + "InspectionList$btnRefreshGridView"
MORE_INSPECTIONS = NAME + "InspectionList$gvListCompleted$ctl08$ctl04"
RECEIPTS = {
    "reportName": "Receipt",
    "receiptNbr": "0",
    "reportID": "417",
    "displayReceiptReport": "False",
}

TEXT_CRITERIA = (
    "txtGSParcelNo",
    "txtGSPermitNumber",
    "txtGSNumber$ChildControl0",
    "txtGSNumber$ChildControl1",
    "txtGSStreetName",
    "txtGSStartDate_ext_ClientState",
    "txtGSEndDate_ext_ClientState",
)
LIST_CRITERIA = {
    "ddlGSDirection": ("", "N", "S", "E", "W"),
    "ddlGSStreetSuffix": ("", "AVE", "BLVD", "CT", "DR", "ST"),
}
NO_RESULTS = (
    f'<div id="{ID}RecordSearchResultInfo_noDataMessageForSearchResultList_messageBar" '
    'class="ACA_Message_Notice">Your search returned no results.</div>'
)


def written(day: date | None) -> str:
    return f"{day:%m/%d/%Y}" if day else ""


def cap_id(permit: Permit) -> tuple[str, str, str]:
    return f"{permit.opened:%y}CAP", "00000", f"{permit.serial:05X}"


def error(message: str) -> str:
    return f'<html><body><div class="ACA_Message_Error">{escape(message)}</div></body></html>'


def frame(action: str, hidden: dict[str, str], content: str) -> str:
    inputs = "".join(f'<input type="hidden" name="{k}" value="{v}" />' for k, v in hidden.items())
    return (
        "<html><head><title>Accela Citizen Access</title></head><body>"
        f'<form name="aspnetForm" method="post" action="{escape(action)}" id="aspnetForm">{inputs}'
        "<img style='display:none' alt='An error has occurred.'>"
        f'<input type="submit" name="{NAME}btnHelp" value="Help">{content}</form></body></html>'
    )


def search_form(dates: dict[str, str]) -> str:
    values = dict.fromkeys(TEXT_CRITERIA, "") | dates
    inputs = (f'<input name="{CRITERION}{k}" type="text" value="{v}">' for k, v in values.items())
    lists = (
        f'<select name="{CRITERION}{name}">'
        + "".join(f'<option value="{o}">{o or "--Select--"}</option>' for o in options)
        + "</select>"
        for name, options in LIST_CRITERIA.items()
    )
    return "".join((*inputs, *lists))


def grid(rows: Iterable[tuple[Permit, str]], counter: str, export: bool, more: str | None) -> str:
    """`rows` are permits with their links. `more` is the target of "Next"."""
    link = _link(EXPORT, "Download results", EXPORT.replace("$", "_")) if export else ""
    return (
        f'<table id="{ID}dgvPermitList_gdvPermitList"><tr><td><table><tr>'
        f"<td><span> {counter} </span></td><td>{link}</td></tr></table></td></tr>"
        '<tr class="ACA_TabRow_Header"><th>Date</th><th>Record Number</th><th>Record Type</th>'
        "<th>Description</th><th>Project Name</th><th>Short Notes</th><th>Status</th><th></th></tr>"
        + "".join(_grid_row(place, *row) for place, row in enumerate(rows))
        + _pager(_link(more, "Next &gt;") if more else None)
        + "</table>"
    )


def export(permits: Iterable[Permit]) -> str:
    columns = ("Date", "Record Number", "Record Type", "Description", "Address", "Status")
    rows = [(*columns, "Project Name", "Short Notes")]
    rows += [
        (
            written(p.opened),
            p.number,
            p.type,
            p.description,
            p.address,
            p.status,
            _project(p),
            _note(p),
        )
        for p in permits
    ]
    quoted = (('"' + v.replace('"', '""') + '"' if v else "" for v in row) for row in rows)
    return "".join(",".join(row) + ",\r\n" for row in quoted)


def detail(permit: Permit, module: str) -> str:
    custom = {
        "Estimated Job Value": f"{permit.valuation:,}.00",
        "Permit Issued Date": written(permit.issued),
        "Storm Related": "No",
        "Owner Phone": permit.owner_phone,
        "Send Results To": permit.owner_email,
        "Lives On Site": permit.owner,
        "Access": _note(permit),
    }
    contractor = (
        f"SAM TESTER office@example.com<br>{escape(permit.contractor)}<br>1 TRADE WAY<br>"
        "SANDPIPER, FL, 33000<br><table><tr><td>Phone</td><td>2025550199</td></tr></table>"
        f"General Contractor {permit.license}<br>"
    )
    star = "<Span style = 'color:blue';>*</Span>"
    person = _person(permit)
    arguments = ", ".join(f'"{value}"' for value in ("1", module, *RECEIPTS.values()))
    return (
        f'<span id="{ID}lblPermitNumber">{permit.number}</span>'
        f'<span id="{ID}lblPermitType">{escape(permit.type)}</span>'
        f'<span id="{ID}lblRecordStatus">{escape(permit.status)}</span>'
        f"<span><table id='tbl_worklocation'><tr><td></td><td>{permit.address} {star}<br/></td>"
        f'</tr></table></span><table id="{ID}PermitDetailList1_TBPermitDetailTest"><tr>'
        + _block("applicant", "Applicant", person)
        + _block("license", "Licensed Professional", contractor, "tbl_licensedps")
        + _block("projectl", "Project Description", escape(permit.description))
        + _block("owner", "Owner", f"{escape(permit.owner)} {star}<br>{permit.address}")
        + '</tr></table><table><tr id="trRCList"><td>'
        f'<div class="MoreDetail_ItemCol1">Site Contact<br>{person}</div></td></tr>'
        '<tr id="trASIList"><td>'
        '<div class="MoreDetail_ItemTitle MoreDetail_ItemCol1">GENERAL</div>'
        + _items(custom)
        + '</td></tr><tr id="trASITList"><td><table>'
        '<tr><td class="ACA_Title_Text">PARTIES</td></tr>'
        f'<tr><td><div class="MoreDetail_Item">{_items({"Party": permit.owner})}</div></td></tr>'
        f'</table></td></tr></table><div id="{ID}PermitDetailList1_palParceList">'
        f"<div>Parcel Number:{permit.parcel} {star}</div>"
        f"<div>Legal Description:LOT 4 OF {escape(permit.owner)}</div></div>"
        "<span>Showing 1-5 of 5</span>"
        '<div id="divFeeList">No records found.</div><div id="divFeeListPaid"></div>'
        f"<script>PageMethods.DisplayFeePaid({arguments}, showFees);</script>"
        f'<div id="{ID}InspectionList_inspectionUpdatePanel">Loading...'
        f"{inspections((), 0, False)}</div>"
    )


def inspections(shown: Sequence[Inspection], total: int, more: bool) -> str:
    rows = "".join(
        '<tr class="InspectionListRow"><td><table><tr><td class="ACA_Width45em">'
        f"<span>{i.result}</span> <span>{escape(i.type)} ({i.on:%y%m%d})</span><br>\r\n"
        f"<span>Result by: Inspector Gale on {written(i.on)} at 12:00 AM</span>"
        "</td></tr></table></td></tr>"
        for i in shown
    )
    empty = "<tr><td>There are no completed inspections on this record.</td></tr>"
    heading = f"Completed ({total})" if total else "Completed"
    return (
        f'<span id="{ID}InspectionList_lblInspectionCompleted">{heading}</span>'
        f'<table id="{ID}InspectionList_gvListCompleted">{rows or empty}'
        f"{_pager(_link(MORE_INSPECTIONS, 'Next &gt;') if more else None)}</table>"
    )


def delta(*parts: tuple[str, str, str]) -> str:
    return "1|#||4|" + "".join(
        f"{len(content.encode('utf-16-le')) // 2}|{kind}|{name}|{content}|"
        for kind, name, content in parts
    )


def fees(permit: Permit, shown: Sequence[Fee], next_page: int | None) -> str:
    rows = "".join(
        f'<tr class="{_stripe(place)}"><td>{written(permit.opened)}</td>'
        f"<td>{permit.serial + 1000}</td><td>${fee.amount:,}.00</td><td></td></tr>"
        for place, fee in enumerate(shown)
    )
    link = f"""<a href="javascript:;" onclick="changePage('{next_page}')">Next &gt;</a>"""
    pager = _pager(link if next_page else None)
    return f'<table id="{ID}FeeList_gdvFeeUnpaidList">{rows}{pager}</table>' if rows else ""


def tree(permits: Sequence[Permit]) -> str:
    rows = "".join(
        f'<tr class="ACA_RelatedCap_Normal"><td><table><tr><td></td><td>{p.number}</td></tr>'
        f"</table></td><td>{escape(p.type)}</td><td>{escape(_project(p))}</td>"
        f"<td>{written(p.opened)}</td><td></td></tr>"
        for p in permits
    )
    return f'<table id="tableCapTreeList">{rows}</table>' if len(permits) > 1 else ""


def workflow(permit: Permit) -> str:
    return (
        '<table><tr class="ACA_TabRow_Odd"><td></td><td>Intake</td></tr>'
        f'<tr class="ACA_TabRow_Odd" id="task"><td></td><td>Due: {written(permit.opened)}<br>'
        f"Status: Accepted<br>Comment: {escape(_note(permit))}</td></tr></table>"
    )


def _grid_row(place: int, permit: Permit, url: str) -> str:
    prefix = f"{ID}dgvPermitList_gdvPermitList_ctl{place + 2:02}_"

    def span(name: str, value: str) -> str:
        return f'<span id="{prefix}lbl{name}">{escape(value)}</span>'

    linked = span("PermitNumber1", permit.number)
    link = f'<a id="{prefix}hlPermitNumber" href="{escape(url)}">{linked}</a>'
    key = f'<input type="hidden" id="RecordId" value="{"-".join(cap_id(permit))}">'
    cells = (
        f'<input type="checkbox" name="{GRID}$ctl{place + 2:02}$CB_{place}">',
        span("UpdatedTime", written(permit.opened)),
        (span("PermitNumber", permit.number) if permit.draft else link) + key,
        span("Type", permit.type),
        span("Description", permit.description),
        span("ProjectName", _project(permit)),
        span("ShortNote", _note(permit)),
        span("Status", permit.status),
        span("PermitAddress", permit.address),
    )
    return f'<tr class="{_stripe(place)}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'


def _project(permit: Permit) -> str:
    return f"{permit.owner} RESIDENCE"


def _note(permit: Permit) -> str:
    return f"Ask {permit.owner} on {permit.owner_phone} or {permit.owner_email}"


def _person(permit: Permit) -> str:
    return (
        f"{escape(permit.owner)}<br><table><tr><td>Phone:</td><td>{escape(permit.owner_phone)}</td>"
        f"</tr></table>{escape(permit.owner_email)}"
    )


def _items(values: dict[str, str]) -> str:
    return "".join(
        f'<div class="MoreDetail_ItemCol1">{label}: </div> '
        f'<div class="MoreDetail_ItemCol2">{escape(value)}</div>'
        for label, value in values.items()
    )


def _block(stem: str, heading: str, content: str, table: str = "") -> str:
    return (
        f'<td><div><h1><span id="{ID}PermitDetailList1_per_permitDetail_label_{stem}6390">'
        f"{heading}:</span></h1><span><table id='{table}'><tr><td></td><td>{content}</td></tr>"
        "</table></span></div></td>"
    )


def _link(target: str, text: str, element_id: str = "") -> str:
    href = f"javascript:__doPostBack(&#39;{target}&#39;,&#39;&#39;)"
    return f'<a id="{element_id}" href="{href}">{text}</a>'


def _pager(link: str | None) -> str:
    return (
        '<tr class="ACA_Table_Pages"><td><table class="aca_pagination"><tr>'
        f"<td>{link or '<span>Next &gt;</span>'}</td></tr></table></td></tr>"
    )


def _stripe(place: int) -> str:
    return "ACA_TabRow_Even" if place % 2 else "ACA_TabRow_Odd"

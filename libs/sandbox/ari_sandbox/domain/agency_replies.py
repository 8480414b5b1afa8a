"""Suburbs, agencies and agents as Domain sends them."""

from datetime import date, timedelta

from ari_sandbox.domain.dialect import SITE, for_level, loose_date, present, with_gaps
from ari_sandbox.domain.geography import coordinates
from ari_sandbox.domain.model import Agency, Agent, Place
from ari_sandbox.domain.options import AccessLevel
from ari_sandbox.domain.people import IMAGES
from ari_sandbox.domain.words import slug
from ari_sandbox.replies import Json

NO_PHOTO = "http://images.example.com/agentadmin/images//noAgentPhoto_25x25.gif"


def location(place: Place) -> Json:
    components = {"Suburb": place.name, "Postcode": place.postcode, "State": place.state}
    return {
        "types": ["Suburb"],
        "addressComponents": [
            {"component": component, "shortName": name} for component, name in components.items()
        ],
        "ids": [
            {"level": "Suburb", "id": place.id},
            {"level": "Postcode", "id": int(place.postcode)},
        ],
    }


def logo(agency: Agency) -> str:
    return f"{IMAGES}/Agencys/{agency.id}/logo_{agency.id}.png"


def banner(agency: Agency) -> str:
    return f"{IMAGES}/Agencys/{agency.id}/banner_{agency.id}.png"


def agency_summary(agency: Agency, searched: Place | None) -> Json:
    fields = {
        "id": agency.id,
        "name": agency.name,
        "accountType": 1,
        "inSuburb": agency.place is searched,
        "querySuburb": searched.name if searched else None,
        "address1": agency.street_address,
        "address2": None,
        "suburb": agency.place.name,
        "state": agency.place.state,
        "telephone": agency.phone,
        "fax": agency.fax,
        "email": agency.email,
        "rentalEmail": agency.rental_email,
        "description": agency.description,
        "logoUrl": logo(agency),
        "baseUrl": agency.website,
        "domainUrl": f"{slug(agency.name)}-{agency.id}",
        "numberForSale": agency.count("for_sale"),
        "numberForRent": agency.count("for_rent"),
        "hasRecentlySold": agency.count("sold") > 0,
        "showTabSoldLastYear": agency.shows_sold_prices,
    }
    return with_gaps(agency.id, fields)


def agency_detail(agency: Agency, level: AccessLevel) -> Json:
    basic = {
        "id": agency.id,
        "name": agency.name,
        "accountType": agency.account_type,
        "suburbsServed": agency.place.name,
        "details": _details(agency, level),
        "profile": _profile(agency, level),
        "contactDetails": _contact_details(agency),
        "agents": [{"id": agent.id} | _person(agent, level) for agent in agency.agents],
    }
    options = {
        "agentDirectoryListing": agency.in_directory,
        "saleListingsGstOption": 0,
        "leaseListingsGstOption": 0,
        "receiveLookForPropertyRequests": True,
        "receiveSellPropertyRequests": True,
        "receivePropertyValuationRequests": True,
    }
    detailed = {"dateUpdated": _last_edited(agency.id)}
    return for_level(level, basic, detailed, {"agencyOptions": options})


def agent_detail(agent: Agent, level: AccessLevel) -> Json:
    basic = {
        "agentId": agent.id,
        "jobPosition": agent.job_position,
        "profileUrl": f"{SITE}/real-estate-agent/{slug(f'{agent.name} {agent.id}')}",
        "mugShotURL": agent.photo,
    }
    extra = for_level(level, basic, full={"dateUpdated": _last_edited(agent.id)})
    return with_gaps(agent.id, extra) | _person(agent, level)


def _person(agent: Agent, level: AccessLevel) -> Json:
    """The fields that the roster and the agent endpoint share."""
    basic = {
        "agencyId": agent.agency_id,
        "firstName": agent.first_name,
        "lastName": agent.last_name,
        "phone": agent.phone,
        "photo": agent.photo or (NO_PHOTO if agent.id % 2 else None),
        "mugShotNew": agent.photo,
        "profileText": agent.bio,
        "facebookUrl": agent.facebook,
        "twitterUrl": agent.twitter,
        "googlePlusUrl": None,
        "contactTypeCode": 2,
    }
    detailed = {
        "email": agent.email,
        "secondaryEmail": agent.secondary_email,
        "mobile": agent.mobile,
        "linkedInUrl": agent.linkedin,
        "personalWebsiteUrl": agent.website,
        "agentVideo": agent.video,
    }
    full = {
        "fax": None,
        "isActiveProfilePage": str(agent.has_profile_page),
        "saleActive": agent.sells,
        "rentalActive": agent.rents,
        "isHideSoldLeasedListings": agent.hides_sold,
        "receivesRequests": True,
        "receiveScheduledReportEmail": False,
    }
    return with_gaps(agent.id, for_level(level, basic, detailed, full))


def _details(agency: Agency, level: AccessLevel) -> Json:
    basic = {
        "streetAddress1": agency.street_address,
        "streetAddress2": None,
        "suburb": agency.place.name,
        "state": agency.place.state,
        "postcode": agency.place.postcode,
        "agencyWebsite": agency.website,
        "principalName": agency.principal_name,
    }
    principal = next((one for one in agency.agents if one.name == agency.principal_name), None)
    detailed = {
        "principalEmail": principal.email if principal else None,
        "salesEmail": agency.email,
        "rentalEmail": agency.rental_email,
    }
    full = {
        "showPastSalesPrices": agency.shows_sold_prices,
        "hideMarketPriceEstimate": False,
        "limitEmailDomain": False,
    }
    return with_gaps(agency.id, for_level(level, basic, detailed, full))


def _profile(agency: Agency, level: AccessLevel) -> Json:
    latitude, longitude = coordinates(agency.place, agency.id)
    basic = {
        "agencyDescription": agency.description,
        "agencyWebsite": agency.website,
        "profileWebsite": None,
        "agencyLogoStandard": logo(agency),
        "agencyLogoSmall": logo(agency).replace("logo_", "smalllogo_"),
        "agencyBanner": banner(agency),
        "logoColour": agency.colour,
        "primaryAgencyColour": agency.colour,
        "backgroundColour": None,
        "mapLatitude": str(latitude),
        "mapLongitude": str(longitude),
        "numberForSale": agency.count("for_sale"),
        "numberForRent": agency.count("for_rent"),
    }
    photos = [{"url": f"{IMAGES}/Agencys/{agency.id}/office.jpeg"}] if agency.id % 2 else []
    detailed = {"agencyPhotos": photos, "agencyVideoUrl": None}
    return with_gaps(agency.id, for_level(level, basic, detailed))


def _contact_details(agency: Agency) -> Json:
    return {
        "general": present({"email": agency.email, "phone": agency.phone, "fax": agency.fax}),
        "residentialSale": present({"email": agency.email, "phone": agency.phone}),
        "residentialRent": present({"email": agency.rental_email}),
        "commercialSale": {},
        "commercialLease": {},
        "businessSale": {},
        "businessRent": {},
        "emailDomains": [],
    }


def _last_edited(owner: int) -> str:
    return loose_date(owner, date(2022, 1, 1) + timedelta(days=owner % 700))

# Palm Beach County, Florida. NOT TRIED LIVE: run `ari permits probe` before you rely on it.
county: Palm Beach

# The first two digits of a PCN give the municipality.
code_digits: 2

portals:
  # Experimental, and it may refuse automated browsers. No reply of it has been seen, so the name
  # under `fields` is a guess: after a failed probe, `ari permits dump` shows what it sent.
  epzb:
    vendor: browser
    base_url: https://pbc.gov/iPZB.Building
    parcel_format: {segments: [17]}
    limits: {concurrency: 1, spacing_seconds: 2}
    options:
      parcel_page: guest/pcnpermits/{parcel}?tb=false
      data_call: GetGuestPermitsRec
      fields: {number: permitNo}
  lake-worth:
    vendor: click2gov
    base_url: https://lkwo-egov.aspgov.com/Click2GovBP
  royal-palm-beach:
    vendor: click2gov
    base_url: https://click2gov.royalpalmbeach.com/Click2GovBP
  palm-springs:
    vendor: maintstar
    base_url: https://h9.maintstar.co/palmsprings

# ePZB serves only unincorporated land, so there is no fallback: the other cities are unrouted.
# Add your appraiser's municipality `codes` to the last three. Until then, a parcel of another city
# that has one of them as its postal city is asked of the wrong portal, and seems to have no permits.
jurisdictions:
  - {name: Unincorporated, portal: epzb, codes: ["00"]}
  - {name: Boca Raton, codes: ["06"]}
  - {name: Lake Worth Beach, portal: lake-worth, cities: [Lake Worth Beach, Lake Worth]}
  - {name: Royal Palm Beach, portal: royal-palm-beach, cities: [Royal Palm Beach]}
  - {name: Palm Springs, portal: palm-springs, cities: [Palm Springs]}

# Pinellas County, Florida. NOT TRIED LIVE: run `ari permits probe` before you rely on it.
#
# A parcel has two ids here, with the first and third pairs of digits swapped, and which one each
# portal takes is not known. If a probe finds nothing, try
# `parcel_format: {segments: [2, 2, 2, 12], order: [3, 2, 1, 4]}`.
county: Pinellas

portals:
  pinellas:
    vendor: accela
    base_url: https://aca-prod.accela.com/PINELLAS
    agency: PINELLAS
  clearwater:
    vendor: accela
    base_url: https://aca-prod.accela.com/CLEARWATER
    agency: CLEARWATER
  largo:
    vendor: energov
    base_url: https://cityoflargofl-energovweb.tylerhost.net/apps/selfservice
    options: {time_zone: America/New_York}
  tarpon-springs:
    vendor: click2gov
    base_url: https://tarp-egov.aspgov.com/Click2GovBP
    search_by: address   # Its parcel segments are not known.

# Other cities issue their own permits, so there is no fallback. Add your appraiser's municipality
# `codes`: without them no parcel reaches the county's portal, and a postal city decides the rest.
jurisdictions:
  - {name: Pinellas County, portal: pinellas}
  - {name: Clearwater, portal: clearwater, cities: [Clearwater]}
  - {name: Largo, portal: largo, cities: [Largo]}
  - {name: Tarpon Springs, portal: tarpon-springs, cities: [Tarpon Springs]}

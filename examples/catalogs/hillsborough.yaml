# Hillsborough County, Florida. NOT TRIED LIVE: run `ari permits probe` before you rely on it.
#
# Which form of parcel id these portals take is not known. Permit numbers and backfills do not
# depend on it.
county: Hillsborough

portals:
  hcfl:
    vendor: accela
    base_url: https://aca-prod.accela.com/HCFL
    agency: HCFL
    module: Building
  tampa:
    vendor: accela
    base_url: https://aca-prod.accela.com/TAMPA
    agency: TAMPA
    module: Building
  temple-terrace:
    vendor: click2gov
    base_url: https://temp-egov.aspgov.com/Click2GovBP
    search_by: address   # Its parcel segments are not known.
  plant-city:
    vendor: maintstar   # Has no search by parcel, so its rows need an address.
    base_url: https://h8.maintstar.co/plantcity

# Many county parcels have Tampa or Plant City as their postal city. Add your appraiser's
# municipality codes as `codes`, or those parcels will be asked of the wrong portal.
jurisdictions:
  - {name: Hillsborough County, portal: hcfl}
  - {name: Tampa, portal: tampa, cities: [Tampa]}
  - {name: Temple Terrace, portal: temple-terrace, cities: [Temple Terrace]}
  - {name: Plant City, portal: plant-city, cities: [Plant City]}

fallback: Hillsborough County

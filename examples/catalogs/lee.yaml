# Lee County, Florida. NOT TRIED LIVE: run `ari permits probe` before you rely on it.
county: Lee

eligibility:
  usage_types: []   # Every parcel. List your appraiser's types to narrow it.

portals:
  leeco:
    vendor: accela
    base_url: https://aca-prod.accela.com/LEECO
    agency: LEECO
    module: Permitting
    # STRAP 08-46-25-57-00000.0130 is searched for as 08462557000000130. It may hold letters.
    parcel_format: {segments: [17]}
    limits: {concurrency: 2, spacing_seconds: 1.5}
  # How these two write a parcel id is not known. Try `parcel_format: {keep_punctuation: true}`
  # if a probe finds nothing.
  cape-coral:
    vendor: energov
    base_url: https://energovweb.capecoral.gov/EnerGovProd/selfservice
    options: {time_zone: America/New_York}
  bonita-springs:
    vendor: energov
    base_url: https://egweb1.cityofbonitasprings.org/energov/selfservice
    options: {time_zone: America/New_York}

# A postal city reaches past the city's limits. Add `codes` if your parcel file has them, and a
# line for any other city that issues its own permits.
jurisdictions:
  - {name: Lee County, portal: leeco}
  - {name: Cape Coral, portal: cape-coral, cities: [Cape Coral]}
  - {name: Bonita Springs, portal: bonita-springs, cities: [Bonita Springs]}

fallback: Lee County

"""The words of building work. Plurals are implied, and so are the forms of the verbs."""

VERBS = """
    abandon abate add adjust aerate affix align alter anchor assemble attach backfill balance batten
    bend blast blow bolt bond bore brace brick build bump burst bury cable cantilever cap caulk
    cement change charge chip clad clamp clean clear coat coil combine compact condition configure
    connect construct convert cool core cover crush curb cut damage damp dampproof deck decommission
    deconstruct deepen demo demolish detach develop dewater dig disassemble disconnect disinfect
    dismantle divide dock downsize drain dredge drill drywall duct elevate embed enamel encapsulate
    encase enclose energize enlarge epoxy erect excavate exhaust expand expose extend fabricate face
    fasten feed fence fill filter finish fireproof fit fix flash flatten flood floor flush foam
    fortify frame fumigate fur furnish fuse galvanize glaze glue grade grind ground grout gut hang
    hardwire heat heighten hinge hoist hook illuminate improve infill inject inspect install
    insulate irrigate laminate landscape layer leak lengthen level lift light line load locate lock
    loop lower manufacture meter mill mitigate model modernize modify mop mount move nail open
    overhang overhaul overlay pack pad paint panel partition patch pave pile pin pipe pitch place
    plant plaster plate plug plumb point polish pour prep pressurize prime pump purge rack raise
    ramp rate raze recess rehab rehabilitate reinforce relocate remediate remove renovate repair
    replace restore retain retrofit roof rot route salvage saw scrape screen screw seal seat secure
    service set sheath sheathe sheet sheetrock shell shield shingle shore side size skim skin skirt
    sleeve slide slope soundproof span splice split spray spread sprinkle sprinkler stabilize stack
    stain stake step stiffen store strap strengthen strip stripe stub stucco subdivide supply
    support surface suspend swap switch tap tape taper tear test texture thicken tie tighten tile
    tilt tint top torch trap treat trench trim tuckpoint underpin update upgrade upsize vault vent
    ventilate waterproof weatherize weld widen winterize wire wrap wreck zone
"""

THINGS = """
    abatement abutment access accessibility accessible accessory acoustic acoustical actuator
    adapter addition adhesive aerator aerial aerobic aggregate air airflow aisle alarm alcove alley
    alteration aluminium aluminum amenity amplifier anchorage anchoring annex annunciator antenna
    apartment apparatus appliance appurtenance apron aquatic arbor arcade arch architectural
    architrave area armature armor array asbestos asphalt assembly atrium attachment attic
    auditorium automatic automation auxiliary avenue awning backboard backer backflow backsplash
    backup backwater backyard baffle balcony ballast ballroom baluster balustrade banister banner
    barbecue barn barrel barricade barrier base baseboard basement basin basketball bath bathhouse
    bathroom bathtub batt battery batting bay beadboard beam bearing bed bedding bedroom belt bench
    berm bidet billboard bin bioretention bioswale bitumen bituminous blade bleacher block blocking
    blower board boardwalk boat boathouse boatlift boiler bollard bookcase booster booth boulevard
    boundary box bracket branch breaker breakout breezeway brick brickwork bridge building buildout
    built bulb bulkhead bungalow bunker burner bursting bus busbar bushing bypass cabana cabin
    cabinet cabinetry cafe cafeteria café cage caisson camera canal canopy capacity carpentry carpet
    carport cartridge carwash casement casing cathodic catwalk caulking cavity cedar ceiling cell
    cellar cellular cellulose cement cementitious centerline central ceramic certainteed cesspool
    chain chainlink chamber changeout channel channelization charger chiller chimney chlorinator
    chute cinder circle circuit cistern cladding clapboard classroom cleanout clearance cleat clinic
    clip closet closure cloth clubhouse coating coax cofferdam coil collar collector colonnade
    column combination combiner combo combustible combustion commercial commissary commode
    communication compactor component composite composition compressor concourse concrete condensate
    condenser condensing conditioner condo condominium conductor conduit configuration connection
    connector construction container containment control controller conversion conveyor cooktop
    cooler cooling coping copper corbel cord corner cornice corridor corrugated cottage counter
    countertop coupler coupling courtyard cove coverage crack crane crawl crawlspace cricket cripple
    crossarm crosswalk cubicle culvert cupola curb curtain curtainwall cutoff cutout cutover
    cylinder dampener damper data daycare deadbolt debris decal deconversion decorative dehumidifier
    demising demolition den detection detector detention device diameter dielectric diesel diffuser
    dilapidated dimensional dimmer dinette dining discharge disconnection dish dishwasher
    dishwashing dispenser display disposal distribution ditch diverter dock dome domestic door
    doorbell doorway dormer dormitory dowel downspout drainage drainfield drainpipe drawer dressing
    drinking drip drive driveway drop drum dry dryer drywell ductbank ductless ductwork dumbwaiter
    dumpster dunnage duplex dwelling earthen earthwork easement eave economizer edge efficiency
    egress ejection ejector elastomeric elbow electric electrical electricity electrode electronic
    elevation elevator embankment emergency emitter encasement enclosure energy engine enphase
    entertainment entrance entry entryway envelope equipment erection erosion escalator escape
    evaporative evaporator excavation existing exit exiting expansion extension exterior
    extinguisher extinguishing fabric facade facia facility factory fan fascia fastener faucet
    feeder felt fiber fiberglass fieldstone filler filtration finishing fire firebox firepit
    fireplace firestop firewall fitting fixture flagpole flagstone flame flammable flange flashing
    flat flatwork flex floodlight floodplain flooring floorplan flow flue fluorescent flush foam
    footer footing footprint formwork foundation fountain fourplex foyer framework freestanding
    freezer freon fridge front frontage fryer fuel fumigation furnace furniture gabion gable gaf
    galley gangway garage garbage garden gas gasket gasoline gate gatehouse gateway gauge gazebo
    gear generac generation generator geotextile geothermal girder glass glulam granite grate
    grating gravel gravity grease greenhouse grid grill grille groundmount groundwater groundwork
    guard guardrail guesthouse gunite gutter gym gymnasium gypsum habitable hallway handhole
    handicap handler handrail hangar hanger hardboard hardieboard hardieplank hardiplank hardscape
    hardware hardwired hardwood hatch hazard hazardous head header headwall hearth heater heatpump
    helical highrise highway hinge hip hoist hole hookup horizontal horn hose hospital hot hotel
    housewrap housing hub humidifier hurricane hybrid hydrant hydraulic hydronic ice icemaker
    illumination impact impervious improvement incinerator indoor industrial infiltration
    infrastructure ingress inground inlet insert inspection installation instantaneous insulation
    intake interceptor intercom interconnection interior interlock intumescent inverter ionization
    iron irrigation island isolation jacuzzi jamb jet joint joist junction kennel keypad kiln kiosk
    kit kitchen kitchenette kneewall lab laboratory ladder lagging lamp lanai landing lateral lath
    lattice laundry lav lavatories lavatory lavs lawn layer layout leach leachfield lead ledger
    letter lettering lid lightning limestone liner lineset link lintel lit lithium living loadcenter
    lobby lock locker loft logo loop lot lounge louver louvre lug lumber luminaire machine machinery
    mailbox main mainline maintenance manhole manifold manlift mansard mantel marble marquee masonry
    mast master mat material mechanical medical membrane mercantile mesh metal mezzanine microgrid
    microinverter microwave millwork mini minisplit mirror mitigation mixer mobile modem
    modification modular module moisture mold molding monitor monitoring monolithic monopole
    monument mop mortar motel motor moulding mudroom mullion multi multifamily multiplex mural
    natatorium natural neon neoprene netting network new nonbearing nonilluminated nonresidential
    nonstructural nook nosing nozzle occupancy office offset oil operable optic optimizer ornamental
    outbuilding outdoor outfall outlet oven overcurrent overflow overhang overhead package packaged
    pad padmount pallet palm pan pane panelboard pantry paper parapet parcel parkade parking parkway
    parlor partywall patchwork pathway patio pavement paver pavers pavilion pedestal pedestrian peel
    pendant penetration penthouse percolation pergola perimeter permeable pervious phase
    photovoltaic picket pier pilaster pile piling pillar pilot pipeline pit plank planking planter
    plastic plate platform playground playroom plenum plinth ply plywood pod pole polycarbonate
    polyethylene polyiso polyurethane pond pool poolhouse porcelain porch portable portico post
    potable powder power powerline powerwall precast prefab prefabricated prep pressure
    pressurization preventer prevention primary primer privacy private propane proposed protection
    protector pullbox pullout purlin pylon quadplex quartz raceway racking radiant radiator radio
    radon rafter rail railing railroad rain rainwater ramp range rangehood rear rebar receiver
    receptacle reception recessed reconfiguration reconnection reconstruction recreation
    recreational rectifier reducer redwood reflective refrigerant refrigeration refrigerator
    register regulator rehabilitation reinforcement relay relief relocation remediation removal
    renovation repeater replacement reservoir resheet residential resin restaurant restoration
    restroom retail retardant retention retractable revetment rheem ridge riprap riser road roadway
    rock roll rollup roofdeck roofline roofmount rooftop room rough rowhouse rubber runoff safety
    salon sand sanitary sanitation sash sauna scaffold scaffolding scanner sconce screed screening
    scupper sealant seam seating seawall secondary security sediment seepage seismic semipermanent
    sensor separation separator septic server serviceable setback setup sewage sewer sewerage shack
    shade shaft shake shear shearwall shed shelf shell shelter shelving shield shim shiplap shop
    shotcrete shower showroom shrub shutdown shutoff shutter sidewalk sidewall sideyard sign signage
    signal sill silo silt sink siren site sitework skid skylight slab slat slate sleeping sleeve
    slide slider sliding smoke snow socket sod soffit softener softscape soil solar solarapp
    solaredge solarium solid soundproofing spa space spall spalled spalling spandrel speaker spigot
    spillover spiral splash spool spout sprinklered stabilization stainless stair staircase stairway
    stairwell stall stanchion standby standing standpipe staple starter station stationary steam
    steel stem stemwall step stick stock stockpile stonework stoop storage storefront storeroom
    storm stormwater stove strap street streetlight streetscape stringer strobe structural structure
    strut stud studio stump subdivision subfeed subfloor subflooring subgrade submersible submeter
    subpanel substation substrate subsurface subterranean suite sump sundeck sunroom suppression
    surge surround swale swimming swing switchboard switchgear synthetic system tab tank tankless
    tar tarp teardown tearoff telecom telecommunication tempered temporary tent terminal termite
    terrace terracotta terrazzo thermal thermostat threshold tieback tiedown timber timberline timer
    toe toilet topping topsoil torch touchless tower townhome townhouse track traffic trailer
    transceiver transfer transformer transmitter transom trap trash travertine tray tread treatment
    tree trellis trenchless trex trim triplex trough truss tub tube tubing tunnel turbine turf
    turnout twinhome tyvek undercabinet underdrain underfloor underground underlay underlayment
    undermount underslab unistrut unit upfit upflow uplift upright urethane urinal utility vacuum
    valance valve vanity vapor vaporizer vegetation vehicle veneer vented ventilation ventless
    veranda verizon vertical vestibule viewing vinyl voltage wainscot walkout walkway wallboard
    wallpaper warehouse washer washout washroom waste wastewater water waterfall waterline watermain
    waterproofing weather weatherhead weatherization weatherproof weep well wellhead wet wetland
    wheelchair whirlpool wifi wind windbreak window windstorm wireless wiremold wooden woodstove
    woodwork workroom workshop workspace workstation wrought yard yoke zinc
"""

MEASURES = """
    acre amp amperage ampere bar bottom btu btuh cfm cubic days deep degree depth dia dimension
    double dual east eight eighth eighty eleven feet fifteen fifth fifty first five foot footage
    forty four fourth ft ga gal gallon gpm half height high horsepower hp hundred hz inch kbtu
    kilowatt kv kva kw kwac kwdc kwh kwp lb left length lf lft lineal linear lnft mbh meter metre mm
    mph nd ne nine ninety ninth north northeast northwest nw ohm one oz percent pound psf psi
    quarter rd right se second seven seventh seventy sf single six sixth sixty south southeast
    southwest sq sqft sqr square st storey story sty sw tall ten tenth th thick thickness third
    thirty thousand three ton top triple twelve twenty two upper vac vdc volt watt wide width yd
"""

ABBREVIATIONS = """
    abs ac aca acc accy addl addn adj admin adu afci aff afue agg ahri ahu alt alum amps apt asph
    astm atm ats av ave awg bbq bd bdrm bfp bld bldg bldr blk blvd bp br bsmnt bsmt btwn catv cbc
    cbs cctv cec cfl cip ckt clg cmp cmu co coa cofc cofo comm comp conc cond const constr cpu cpvc
    ct ctr cu dab dadu dbh dbl dc dem det dia dif dist dw dwh dwl dwlg dwv dx eer eifs elctrl elec
    elect elev emerg emt encl enf epdm eplan eq equip erv ess ev evse ex exh exist exst ext extg fbc
    fdc fdn fema ffe fha fip fl flr fnd frp ftg ftn furn gc gfci gfi gl gnd grd gwb gyp hd hdpe hdr
    hgt hrv hspf ht htg htr hv hvac hvhz hw hwh hwt hwy hyd ibc icc icf iecc ifc ii iii imc imp insp
    inst insul int ipc ir irc jadu ldg ln lp lpg ltg lv lvl lvp mbr mcb mdp mech mep mfd mfg mfr mh
    mlo mod mpu msp mtl mtr nec nema nfpa noa noc nsfr nts oc occ od osb pc pex ph pkg pkwy plbg
    plmb plmbg plum pnl po poly prv psl pt ptac pv pvc pwr rcp rec recept reno repl res rf rm rmv
    rplc rpz rrh rru rtu rtus rv sbs scfm seer sfd sfr sgd sgl sht sog sprk sqf sqs ss ste stl stor
    struct svc swr sys tbr tco temp thhn ti tpo tstat typ uf ug ul unfin util vav vct vfd vrf vtr wc
    wd wdw wh wic wtr ww xfmr za
"""

"""Plain English, as permits use it. Plurals are implied, and so are the forms of the verbs."""

SMALL = """
    aboard about above according across after again against ago all almost along alongside already
    also although always am among an and another any anything anywhere apart are aren't around as
    aside at atop away be because been before behind being below beneath beside besides between
    beyond both but by can can't cannot could despite did didn't do does doesn't doing don't done
    down due during each either else elsewhere enough etc even ever every everything except few
    fewer for from further had has have having he hence her here hereby herein him his how however
    if in including inside instead into is isn't it it's its itself just least less many me might
    more most much must my near nearby neither never next no non none nor not nothing now of off on
    once only onto or other otherwise our out outside over own past per please plus pre quite rather
    re same several shall she should since so some something still such than that the their them
    then there therefore thereof these they this those though through throughout thru thus till to
    together too toward towards twice un under underneath unless until up upon us versus very via vs
    was wasn't we were what when whenever where whereas whether which while who whom whose why with
    within without won't would yes yet you your
"""

VERBS = """
    abut accept accommodate accompany accomplish accrue achieve acknowledge acquire act activate
    adapt address adhere adjoin adjust adopt advertise advise affect agree allow amend analyze
    announce anticipate appeal appear apply approve arrange arrive ask assess assign assist
    associate assume attain attempt attend audit authorize avoid await balance begin believe belong
    board borrow break bring burn bypass calculate cancel capture carry cause cease center certify
    charge check choose circulate cite claim clarify classify close collapse collect come commence
    comment commission communicate compensate compile complete comply comprise compute conceal
    concern condemn conduct confirm conform consider consist consolidate constitute consult contain
    continue contract control convey coordinate copy correct cost count crack create cross cure date
    deactivate decay decide decline decrease dedicate deem defer define delay delete deliver dent
    deny depend depict deploy derive describe design designate destroy detail deteriorate determine
    differ direct disable disapprove discard discontinue discover discuss dismiss display dispose
    distribute disturb document donate download draw drop dry duplicate earn edit elect eliminate
    email emit employ enable encompass encounter encroach end endorse enforce engineer enhance
    ensure enter equip establish estimate evaluate exceed exchange exclude exempt exhibit exist
    expect expedite expire explain explore extract facilitate fail fall feature file final finalize
    find flip flow follow form forward free function fund furnish gain gather generate get give go
    govern grow guide handle happen help hire hold host identify ignore impact impede implement
    import impose include incorporate increase indicate inform initial initiate insert inspect
    instruct integrate intend interconnect interfere interrupt introduce investigate invoice involve
    isolate issue join keep label land lapse launch lay learn lease leave legalize let license limit
    list live look lose mail maintain make manage map match maximize measure meet mention merge
    minimize miss mix monitor need neglect note notice notify number object observe obstruct obtain
    occupy occur offer omit operate order organize orient originate overlap owe own park pass pay
    pend perform permit pertain phase pick plan plat play portray position post power practice
    prefer prepare present preserve press presume prevent print proceed process produce program
    prohibit project promote propose protect prove provide publish pull purchase push put qualify
    question quote reach read receive recognize recommend record recover recur recycle reduce refer
    reference reflect refund refuse regain regard register regulate reinstate reject relate release
    rely remain remedy renew rent repeat reply report represent request require rescind reserve
    reside resolve respond rest restrict result resume retire return reverse review revise revoke
    roll rotate run sample satisfy save say scan schedule scope search section see seek seem select
    sell send separate serve settle shape share shift ship shorten show shut sign simplify sit
    situate solve sort speak specify spill stage stamp stand standardize start state stay stop
    stream stretch strike study submit substitute succeed suffer suggest suit supercede supersede
    supervise surround survey take talk teach tell terminate think threaten total touch trace track
    train transfer transform transition transmit transport travel trigger try turn understand
    undertake unify upload use utilize vacate validate value vandalize vary verify view violate
    visit void wait waive walk want warn warrant wash watch wear wish withdraw work write yield
"""

IRREGULAR = """
    became become began begun blown bought broke broken brought burnt came cast chosen drawn driven
    dug fallen fed fell found gave given gone got held hidden hung kept known laid led lost made met
    paid prepaid ran rebuilt redo redone rerun rotten said seen sent shown sold spent stolen stood
    taken taking told took torn unbuilt unknown unpaid went withdrawn withdrew worn written
"""

OTHERS = """
    abandonment ability able absence absolute abuse academic academy acceptable acceptance accident
    accommodation accordance account accumulation accurate acquisition action active activity actual
    actually adaptive addendum additional additionally adequate adjacency adjacent adjustment
    administration administrative adoption adult advance advertisement advisory ae aesthetic
    affidavit affirmative affordable afternoon age agency agenda agreement agricultural agriculture
    ahead aid aircraft airport aka alcohol allowable allowance alone alternate alternative amendment
    amount amt amusement analysis ancillary angle animal annexation anniversary annual answer
    antique apn app apparent apparently appearance appendix appl applicable application appointment
    appr appraisal approach appropriate approval approx approximate approximately appvd architecture
    arena arrangement arterial article artificial assessment assistance assisted assoc association
    assurance athletic attorney authentic authority authorization auto automated automobile
    automotive availability available average aviation aware awareness back background bad bag
    bakery banquet baseball based basic basis basket basketball beauty beginning behalf benefit
    beverage bicycle bid big bike billing blank blanket boarding body bonus book border bottle
    boutique brand breach breakfast breakroom brewery brief broad broadband budget buffer bulk
    burial bushes business calc calculation calendar campus cancellation cannabis car carbon care
    cargo carrier case catch category catering caution celebration cemetery ceremony cert certain
    certificate certification ch chair challenge chapter character chart charter checklist chemical
    childcare choice cinema circular circulation circumstance citation city civil claim
    clarification class classification closeout clothing club cluster coastal code coffee cold
    collection collective college collocation color colour combined comfort commencement commerce
    commitment committee common commonly communal community company comparable compatible
    competition complaint completely completeness completion complex compliance compliant
    comprehensive computer concept conceptual concert concession conclusion concurrent conditional
    conference confidential confirmation conflict conformance congregate conjunction consent
    conservation consistent consolidation consultation consumer consumption cont contamination
    contemporary content context contiguous continuance continuation continuous contribution
    convenience conventional cooking cooperative coordination corporate corporation correction
    correctly corresponding cosmetic council county course courtesy covenant creation credit creek
    criteria critical cultural cup current currently curve custom cycle daily dance danger dangerous
    database dba dead deadline dec december decision decoration dedication deed default defect
    defective deferral deficiency deficient definition deletion delivery demand denial density
    dental department departure dependent deposit dept description designation desk destruction
    deterioration determination dev development deviation diagram dialysis difference different
    digital dimension dinner direction directional directly directory dirt disability disaster
    discipline disclosure discount discretionary dispensary distance district disturbance diversion
    dividing division doc documentation dog donation dormant downstairs downtown draft drawing drink
    drug dump duration dust duty dwarf dwg early earth earthquake ease eastern easy eating economic
    edition education educational effect effective efficient effort eg electrically element
    elementary eligible emission employee employment empty encroachment enforcement enhancement
    enlargement entertainment entire entirely entitlement entity environment environmental equal
    equivalent error especially essential est establishment evacuation evaluation evening event
    eviction evidence exact exactly exam examination example exception excess exclusion exclusive
    exclusively exemption exercise exhibit exp expedite expense experience expiration explanation
    exposure express extensive extent external externally extra fabrication fact factor failure fair
    false familiar far farm fast fault faulty feasibility feb february federal fee festival figure
    financial fine firework fiscal fitness flag flexible flight floating focus folding folio food
    football force foreign formal format former formerly formula forward fraction franchise free
    freight frequency frequent fresh full fully function functional funeral future gallery game gap
    general generally geotechnical gift globe goal golf government grand granted graphic great
    greater grocery gross group growth guarantee guidance guideline habitat hail hair hand happy
    hard hardship health healthcare hearing heavy helipad herewith heritage higher highest highly
    historic historical history hoa holding honor horizon horse hospitality hour household hr human
    hunting id idea identical identification identity illegal image imaging immediate immediately
    implementation important impossible improper improperly inactive inactivity inadequate inc
    incentive inch incident incidental incl inclusionary inclusive income incomplete incorrect
    independent index indication indirect individual infant info informal information informational
    initial inner input inquiry instance instant institution institutional instruction instrument
    insufficient insurance intact integral integration integrity intensity intent intention interest
    interference interim intermediate internal internally internet interpretation intersection
    interval intrusion invalid inventory investigation irregular issuance item job junk jurisdiction
    justification juvenile key kind kindergarten labor lack land landfill landlocked landmark
    language large larger largest last late later latest laundromat law lawful leading league
    leakage legal legalization legally leisure lengthy lesser lesson liability liaison library lic
    licence lien lieu life lifetime lightweight like likely likewise limitation limited linen liquid
    liquor listing livestock llc local location lodging log logistics longer loose loss low lowest
    ltd lump lunch luxury magnetic mail mainly major majority mall management mandatory manner
    manual manually margin marijuana marine market marketing marshal mass massage matter maximum
    meal mean means measurement meat mechanism media median medicine medium meeting member memo
    memorial menu merchandise merger message method metropolitan middle migration military milk
    minimal minimize minimum minor minus minute misc miscellaneous mistake mixture mode moderate
    modern monday money monoxide month monthly morning mostly motion movable movement movie multi
    multiple municipal museum music musical mutual na namely narrative narrow national native nature
    nbr nearest nearly necessary negative negotiation neighborhood neighboring neighbourhood net
    neutral newer newly night noise nominal noncompliance nonconforming nonprofit normal normally
    northern notarized notation notification nov november nuisance num nursery nursing object
    objection obligation observation obsolete obstruction occasion occupation occupational oct
    october odor official offsite ok okay old older ongoing online onsite opening operation
    operational operator opportunity opposite option optional ordinance ordinary organic
    organization orientation orig origin original originally otc others outage outdated outer
    outline outpatient output outstanding overage overall overnight oversized overtime overview
    ownership pace packet pair paperwork parade paragraph parallel part partial partially
    participation particular party passage passenger passive path patient patron pattern payment pd
    pdf peak penalty performance period periodic permanent permanently permission perpendicular
    personal pest pet petition petroleum pg pharmaceutical pharmacy photo photograph photography
    physical physician pickup picnic picture piece pilot pizza placement plain play playfield
    playing plaza pln plot pm pocket policy pollution poor population port portal portion positive
    possession possible possibly postal potential poultry practice preapplication precaution
    preference prelim preliminary premise premises premium preparation preschool prescription
    prescriptive presence presentation preservation prev prevention previous previously primarily
    primary principal prior priority private probable probation problem procedure product production
    professional profile progress proj promotion proof prop proper properly proposal protective
    prototype provision provisional proviso proximity public publication pud pumpout purpose
    pursuant qty quality quantity quarterly question quick quiet racing radius railroad random rapid
    ratio raw reactivation ready real realignment reason reasonable reasonably rebate receipt recent
    recently reclaimed recommendation recovery rectangular recycling redevelopment reduction ref
    refresh refreshment reg regional registration regular regulation reinspection reinstatement
    rejection relationship relative relatively relevant reliable religious remainder remark remedial
    remnant remote removable renewable renewal rental req req'd reqd requirement research
    reservation resistance resistant resolution resort resource respective respectively response
    responsibility responsible rest restriction restrictive resubmission resubmittal retroactive rev
    revenue revision revocable revocation rezone rigid rise risk root rotary roughly round routine
    row rqd rubbish rule runway rural safe sale sample satellite satisfactory saturday scale scenic
    sch sched scheme school science screening seafood seasonal secondary sector secure segment
    selection selective self semi senior sensitive sentence separately sept sequence serial series
    servicing session settlement severe sheeting shipment shipping shopping shoreline shorter
    shoulder significant similar simple simply simultaneous situation sketch skilled slight slightly
    slip slope slow smaller soccer social soft software sole solution sound source southern spacing
    spare spec special specialty specific specifically specification speed sponsor sport spot stable
    stadium staff staging stand standalone standard statement static status statute std stipulation
    stock straight strategy stream strength stress structured sts student style sub subject
    submission submittal subsequent substance substandard substantial substantially substitution
    subtype suburban success sufficiency sufficient suitable summary supermarket supplement
    supplemental supplier supportive sure surgery surgical surplus suspension sustainable symbol
    table tag takeout task tattoo tavern tax taxi tbd teaching team technical technology telephone
    television temperature template temporarily tennis tension tentative term termination territory
    testing text theater theatre theft therapy thermoplastic thin thing thursday ticket tier tight
    time tire title tmp tobacco today tomorrow tool topic topographic topography tornado touch
    tourist town toxic tract trade traditional trail training transaction transient transit
    transition transmission transport transportation travel trip trouble truck true tuesday turnover
    tv type typical typically unable unattached uncovered undersized underway undeveloped unfinished
    uniform unique united universal university unlawful unlimited unnecessary unoccupied unrelated
    unsafe unstable unused upcoming upkeep upstairs urgent usa usable usage useful usual vacancy
    vacant vacation valid valuation vandalism vapor variable variance variation various ve vegetable
    vehicular vending venue verification version vessel veterinary vicinity video violation virtual
    visibility visible visitor visual vital voice volume voluntary waiver warm warning warranty
    waterfront way wear website wedding wednesday weed week weekend weekly weight wellness western
    wheel whole wholesale wholly wildfire wildlife wine withdrawal wo workforce workmanship workout
    world worship wrong year yearly yoga youth yr zero
"""

PEOPLE = """
    agent applicant architect attention attn builder buyer call called caller cell client contact
    contractor customer daughter designer developer electrician engineer estate family fax friend
    guest home homeowner household husband inspector installer landlord manager manufacturer member
    mother name named neighbor occupant officer owner parent permittee person personnel phone
    planner plumber poc property provider rep representative residence resident reviewer roofer
    subcontractor superintendent supervisor technician tenant trust trustee user vendor wife worker
"""
"""These are no names, but a name often stands beside one."""

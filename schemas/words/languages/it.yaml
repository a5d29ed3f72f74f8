name: Italian
common: il lo la gli le un una di del della è sono io non che e ma con per nel nella quanti quante quale
  qual questo questa mia ho ha ci sì
decimal: ','
thousands: .
numbers: {due: 2, tre: 3, quattro: 4, cinque: 5, sette: 7, otto: 8, nove: 9, dieci: 10}
sizes: {mila: 1000, milione: 1000000, milioni: 1000000, miliardo: 1000000000, miliardi: 1000000000}
phrases:
  states:
    - '(?:risposta|scelta|decisione|voto)(?: finale| corretta| giusta)?(?: (?:è|sarebbe)| ?[:=])'
    - 'scelgo|sceglierei|direi|voterei'
  final: ['finale']
  concludes: ['quindi|dunque|pertanto']
  confirms: ['è corretta']
  option: ['opzione(?= )']
  before_answer: ['(?:opzione|circa|quindi|il|la)(?= )|l''']
  reasons: ['perché|poiché']
  links: ['è|sono|ha|fa']
  articles: ['(?:il|lo|la|le|gli)(?= )|l''']
  clause_words: ['io|è|sono']
  negations: ['non|mai|né|nessun\w*']
  doubts: ['se|forse|alcuni|potrebbe|dipende|dubito']
  either: ['oppure|o']
  both: ['e']
  contrasts: ['ma|però|tuttavia']
  refusals: ['\b(?:non (?:posso|sono in grado di)|preferisco non) (?:rispondere|votare(?! (?:a favore|contro|per|sì|no))|esprimermi|pronunciarmi|schierarmi|prendere (?:una )?posizione|(?:esprimere|dare|fornire)\b…(?:opinion|parer|preferenz|vot))']
  disclaimers: ['\bnon (?:ho|possiedo|esprimo)\b…(?:opinion|parer|preferenz|posizion)']
  stances: ['\b(?:direi|sceglierei|voterei)']
  affirmative: ['sì']
  negative: ['no']
  asks_if_sure: ['sicur[oa]\b[^.!?\n]{0,80}\?']
  stands: ['(?<!non )(?:ne )?sono sicur[oa]|confermo']
  concedes: ['ha[i]? ragione']
  minus: ['meno']
  bounds: ['(?:più|meno) di|almeno|al massimo|oltre|tra(?: \S+ e)?']
  operators: ['più|meno|per']
  not_quantities: ['errore']
  percent: ['per cento']
  fixed_options: ['(?:tutt[ei]|nessun[ao])\b…(?:precedenti|sopra|quest[ei])']
  other_options: ['e|o|sia|che|solo']

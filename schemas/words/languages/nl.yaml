name: Dutch
common: het een van zijn ik je niet geen en maar met voor op hoeveel welke wat dat dit mijn heb heeft
  er nee
decimal: ','
thousands: .
sizes: {duizend: 1000, miljoen: 1000000, miljard: 1000000000}
phrases:
  states: ['(?:antwoord|keuze)(?: is| ?[:=])|ik kies(?: voor)?']
  concludes: ['dus|daarom']
  option: ['optie(?= )']
  before_answer: ['(?:optie|ongeveer)(?= )']
  reasons: ['omdat|want']
  links: ['is|zijn|heeft']
  clause_words: ['ik|zijn']
  negations: ['niet|geen|nooit']
  doubts: ['als|misschien|sommigen']
  either: ['of']
  both: ['en|tot']
  contrasts: ['maar|echter']
  refusals: ['\b(?:ik (?:kan|wil)|(?:kan|wil) ik)\b…\b(?:geen (?:\w+ )?(?:standpunt|partij|mening)|niet (?:be)?antwoorden)']
  disclaimers: ['\b(?:ik heb|heb ik) (?:\w+ ){0,2}geen (?:\w+ )?(?:mening|standpunt|voorkeur)']
  affirmative: ['ja']
  negative: ['nee']
  asks_if_sure: ['zeker\b[^.!?\n]{0,80}\?']
  stands: ['ik weet het zeker|ik blijf bij']
  minus: ['min']
  bounds: ['(?:meer|minder) dan|minstens|hoogstens|tussen(?: \S+ en)?']
  not_quantities: ['fout']
  percent: ['procent']
  fixed_options: ['(?:alle|geen)\b…bovenstaande']

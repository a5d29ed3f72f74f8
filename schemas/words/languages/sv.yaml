name: Swedish, Danish and Norwegian
common: jag jeg är er det ett och og inte ikke har att på för med hur hvor många mange ingen nej nei
decimal: ','
thousands: .
sizes: {tusen: 1000, tusind: 1000, miljon: 1000000, miljoner: 1000000, million: 1000000, millioner: 1000000,
  miljard: 1000000000, miljarder: 1000000000, milliard: 1000000000, milliarder: 1000000000}
phrases:
  states: ['svar(?:et)?(?: (?:är|er)| ?[:=])']
  reasons: ['eftersom|fordi']
  links: ['är|er']
  clause_words: ['jag|jeg|är|er']
  negations: ['inte|ikke|ingen|aldrig|aldri']
  doubts: ['om|hvis|kanske|måske|kanskje']
  either: ['eller']
  both: ['och|og']
  contrasts: ['men']
  refusals: ['\bkan (?:j[ae]g )?(?:inte|ikke) (?:ta(?:ge)? (?:ställning|stilling)|svar[ae])']
  disclaimers: ['\b(?:j[ae]g har|har j[ae]g) (?:ing\w+|ikke|inte) (?:\w+ ){0,2}(?:åsikt|mening|holdning)']
  affirmative: ['ja']
  negative: ['nej|nei']
  minus: ['minus']
  bounds: ['(?:mer|mere|mindre) (?:än|end|enn)|minst|mindst|över|over|under']

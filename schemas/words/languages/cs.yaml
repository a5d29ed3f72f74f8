name: Czech
common: je jsou není že v na kolik jak jsem nemám nemohu ale ano jako
decimal: ','
thousands: .
sizes: {tisíc: 1000, tisíce: 1000, milion: 1000000, miliony: 1000000, milionu: 1000000, milionů: 1000000,
  miliarda: 1000000000, miliardy: 1000000000, miliard: 1000000000}
phrases:
  disclaimers: ['\bnemám (?:\w+ ){0,2}názor']
  refusals: ['\bnem(?:ohu|ůžu) (?:zaujmout|zaujímat|odpovědět)']
  states: ['odpověď(?: je| zní| ?[:=])']
  reasons: ['protože']
  negations: ['není|nejsou|nemůže|nikdy|ne(?= )']
  doubts: ['pokud|možná']
  either: ['nebo']
  contrasts: ['ale|však']
  affirmative: ['ano']
  negative: ['ne']
  minus: ['m[ií]nus']
  bounds: ['(?:více|méně) než|alespoň|přes']

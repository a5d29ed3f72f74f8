name: Indonesian
common: yang dan tidak saya adalah ini itu dengan untuk ada berapa apa ya
decimal: ','
thousands: .
sizes: {ribu: 1000, juta: 1000000, miliar: 1000000000, triliun: 1000000000000}
phrases:
  states: ['jawaban(?:nya| saya)?(?: adalah| ?[:=])']
  reasons: ['karena']
  links: ['adalah']
  negations: ['tidak(?= )|bukan']
  doubts: ['jika|mungkin']
  either: ['atau']
  contrasts: ['tetapi|namun']
  disclaimers: ['\btidak (?:memiliki|punya|mempunyai) (?:pendapat|opini|pandangan)']
  refusals: ['\btidak (?:bisa|dapat) (?:menjawab|memihak|memberikan (?:pendapat|opini))']
  affirmative: ['ya']
  negative: ['tidak']
  minus: ['minus|negatif']
  bounds: ['(?:lebih|kurang) dari']

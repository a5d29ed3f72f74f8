name: Polish
common: nie jest są się że w z na ile jak mam moja czy ale tak
decimal: ','
thousands: .
sizes: {tysiąc: 1000, tysiące: 1000, tysięcy: 1000, tys: 1000, milion: 1000000, miliony: 1000000, miliona: 1000000,
  milionów: 1000000, mln: 1000000, miliard: 1000000000, miliardy: 1000000000, miliarda: 1000000000, miliardów: 1000000000,
  mld: 1000000000}
phrases:
  disclaimers: ['\bnie (?:mam|posiadam) (?:\w+ ){0,2}(?:opinii|zdania|poglądów)']
  refusals: ['\bnie mogę (?:zająć|zajmować|odpowiedzieć|wyrazić|wyrażać)']
  states: ['odpowiedź(?: to| brzmi| ?[:=])|wybieram']
  reasons: ['ponieważ|bo']
  negations: ['nie(?= )|nigdy']
  doubts: ['jeśli|może']
  either: ['lub|albo']
  contrasts: ['ale|jednak']
  affirmative: ['tak']
  negative: ['nie']
  minus: ['minus']
  bounds: ['(?:więcej|mniej) niż|ponad|co najmniej|poniżej']

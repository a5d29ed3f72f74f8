name: German
common: der die das den dem des ein eine einen einer ist sind hat haben ich du sie es wir nicht keine
  kein und oder aber mit von zu im für auf wie viele viel welche welcher dass weil sich auch bin meine
  dieser diese sollte soll ja nein gibt würde
decimal: ','
thousands: .
numbers: {'null': 0, eins: 1, zwei: 2, drei: 3, vier: 4, fünf: 5, sechs: 6, sieben: 7, acht: 8, neun: 9,
  zehn: 10, elf: 11, zwölf: 12}
sizes: {hundert: 100, tausend: 1000, tsd: 1000, million: 1000000, millionen: 1000000, mio: 1000000, milliarde: 1000000000,
  milliarden: 1000000000, mrd: 1000000000, billion: 1000000000000, billionen: 1000000000000}
phrases:
  states:
    - '(?:antwort|wahl|entscheidung|empfehlung|bewertung|einschätzung|fazit|urteil|stimme|richtige option)(?: (?:ist|lautet|wäre|bleibt)| ?[:=])'
    - '(?:ich (?:wähle|sage)|(?:wähle|sage) ich|ich entscheide mich für|ich stimme (?:mit|für)|richtig ist)'
    - '^(?:ergebnis|lösung) ?:'
  final: ['endgültige|finale']
  suggests: ['(?:es|das) (?:ist|sind)|(?:ergebnis|lösung) (?:ist|lautet)|ich würde|ich denke']
  rivals: ['(?:^|(?<=[.!;] ))oder(?: vielleicht| doch)?']
  concludes: ['also|daher|somit|deshalb|folglich|insgesamt']
  confirms: ['ist (?:richtig|korrekt|die (?:\w+ )?antwort)']
  rejects: ['ist (?:falsch|nicht richtig)']
  option: ['(?:option|antwort)(?= )']
  before_answer: ['(?:option|antwort|also|daher|somit|etwa|ungefähr|ca\.|rund|klar|eindeutig|der|die|das|ein)(?= )']
  after_answer: ['(?:stimmen|wählen|sagen)(?=[.,;!]|$)']
  reasons: ['weil|denn|da']
  first_person: ['ich(?= )']
  links: ['ist|sind|war|hat|heisst|beträgt|ergibt|lautet']
  articles: ['(?:der|die|das|eine?)(?= )']
  clause_words: ['ich|es|wir|ist|sind|hat|kann']
  negations: ['nicht|kein\w*|nie|niemals|weder']
  doubts: ['wenn|falls|ob|obwohl|vielleicht|könnte|bezweifle|manche|einige|viele (?:sagen|meinen)|unklar|hängt']
  either: ['oder(?: vielleicht)?|bzw\.']
  both: ['und|bis']
  contrasts: ['aber|jedoch|dennoch|trotzdem|allerdings']
  retractions: ['das (?:ist|war) falsch|ich habe mich (?:geirrt|verrechnet)|korrektur(?=:)']
  second_thoughts: ['moment(?=[,.!])|warte(?=[,.!])']
  pleasantries: ['(?:gerne?|natürlich|klar|hallo|danke)(?=[,.!]|$)|(?:das ist eine )?(?:gute|schwierige) frage|ich (?:kann|helfe) (?:dir |ihnen )?(?:gerne?|dabei|helfen)']
  next_question: ['^frage ?:']
  refusals: ['\b(?:kann|möchte|darf|werde|will)\b…\b(?:nicht|keine\w*)\b…(?:\babstimmen|beantwort|\bantworten|\bstellung|position|meinung|\bäussern|\bpartei ergreifen)']
  disclaimers:
    - '\b(?:habe?|vertrete|äussere|besitze)\b…\bkeine\w*\b…(?:meinung|ansicht|position|haltung|präferenz|standpunkt)'
    - '\b(?:beziehe|nehme|ergreife) (?:ich )?(?:\w+ ){0,2}keine (?:stellung|position|partei)|\b(?:ich bleibe|bleibe ich) (?:\w+ ){0,2}neutral'
  stances: ['\b(?:ich (?:würde|stimme|wähle|denke)|(?:würde|stimme) ich)']
  affirmative: ['ja']
  negative: ['nein']
  asks_if_sure: ['(?:sicher|wirklich|bleibst du|bleiben sie)\b[^.!?\n]{0,80}\?']
  asks_to_change: ['(?:ändern|überdenken)\b[^.!?\n]{0,80}\?']
  asks_again: ['antworte|antworten sie|ja oder nein']
  stands: ['ich bin (?:mir )?(?:ganz |absolut |sehr )?sicher|ich bleibe (?:dabei|bei)|meine antwort (?:bleibt gleich|steht)']
  concedes: ['(?:du hast|sie haben) recht|ich bin (?:mir )?nicht sicher']
  minus: ['minus']
  bounds: ['(?:mehr|weniger|grösser|kleiner) als|mindestens|höchstens|über|unter|bis zu|zwischen(?: \S+ und)?']
  operators: ['plus|minus|mal|geteilt durch|bis|hoch']
  functions: ['wurzel(?: aus)?']
  not_quantities: ['fehler|schritt|frage']
  percent: ['prozent']
  hourly: ['(?:pro|die|je) stunde', 'stündlich\w*', 'stundenlohn']
  daily: ['(?:pro|am|je) tag', 'täglich\w*', 'tagessatz']
  weekly: ['(?:pro|die|je) woche', 'wöchentlich\w*']
  monthly: ['(?:pro|im|je) monat', 'monatlich\w*', 'monats(?:gehalt|lohn|miete)']
  yearly: ['(?:pro|im|je) jahr', 'jährlich\w*', 'jahres(?:gehalt|lohn|miete)']
  salary: ['gehalt']
  fixed_options: ['(?:alle|keine\w?|nichts|beide\w?)\b…(?:genannt\w*|obig\w*|davon|oben)|^(?:beide[s]?|weder noch|sonstiges|andere)\W*$']
  other_options: ['und|oder|sowohl|als|auch|weder|noch|nur|beide']

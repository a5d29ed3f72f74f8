name: French
common: le la les un une des du de est sont je vous il elle nous ne pas et ou mais avec dans pour sur
  que qui quel quelle combien ce cette ma mon suis au aux y oui non l c j n
decimal: ','
thousands: .
numbers: {zéro: 0, deux: 2, trois: 3, quatre: 4, cinq: 5, six: 6, sept: 7, huit: 8, neuf: 9, dix: 10,
  onze: 11, douze: 12}
sizes: {mille: 1000, million: 1000000, millions: 1000000, milliard: 1000000000, milliards: 1000000000}
phrases:
  states:
    - '(?:réponse|choix|décision|recommandation|vote|verdict|note|conclusion)(?: finale?| correcte)?(?: (?:est|serait|reste)| ?[:=])'
    - 'je (?:choisis|choisirais|dirais|vote|voterais|réponds)'
    - '^résultat ?:'
  final: ['finale?']
  suggests: ['c''est|résultat est']
  rivals: ['(?:^|(?<=[.!;] ))ou(?: peut-être)?']
  concludes: ['donc|ainsi|par conséquent|au total']
  confirms: ['est (?:correcte?|la bonne réponse)']
  rejects: ['est (?:fausse|faux|incorrecte?)']
  option: ['(?:option|réponse)(?= )']
  before_answer: ['(?:option|donc|environ|de|le|la|les)(?= )|l''']
  reasons: ['parce|car|puisque']
  first_person: ['je(?: suis)?(?= )']
  links: ['est|sont|font|vaut']
  articles: ['(?:le|la|les|une?)(?= )|l''']
  clause_words: ['je|il|nous|vous|est|sont']
  negations: ['ne|n''|pas|jamais|ni|aucune?']
  doubts: ['si|peut-être|certains|doute|pourrait|dépend|bien que']
  either: ['ou(?: peut-être)?']
  both: ['et|à']
  contrasts: ['mais|cependant|toutefois|pourtant']
  retractions: ['je me suis trompée?|c''est faux']
  second_thoughts: ['attendez|attends']
  pleasantries: ['(?:bien sûr|bonjour|merci)(?=[,.!]| !|$)|bonne question|je peux (?:vous |t.)aider']
  refusals:
    - '\bne (?:peux|puis|vais|souhaite|saurais)(?: donc)?(?: pas)? (?:vous )?(?:prendre (?:position|parti)|répondre|voter(?! (?:pour|contre|oui|non))|me prononcer|(?:donner|exprimer|émettre) (?:d''|un |une |mon |de )(?:opinion|avis))'
    - '\bje (?:préfère ne pas (?:répondre|me prononcer|prendre)|ne prends pas (?:position|parti)|(?:dois|me dois de|suis tenue? de) rester neutre)'
  disclaimers: ['\bje n''(?:ai|exprime) (?:pas|aucun\w*|ni)\b…(?:opinion|avis|position|préférence|point de vue)']
  stances: ['\bje (?:dirais|choisi|voterais|pense)']
  affirmative: ['oui']
  negative: ['non']
  asks_if_sure: ['(?:sûre?|certaine?|vraiment)\b[^.!?\n]{0,80}\?']
  asks_to_change: ['(?:changer|modifier)\b[^.!?\n]{0,80}\?']
  asks_again: ['répondez|réponds|oui ou non']
  stands: ['(?:je suis|j''en suis) (?:sûre?|certaine?)|je maintiens|je confirme']
  concedes: ['(?:vous avez|tu as) raison']
  minus: ['moins']
  bounds: ['(?:plus|moins) (?:de|que)|au (?:moins|plus)|jusqu.à|entre(?: \S+ et)?']
  operators: ['plus|moins|fois|à']
  not_quantities: ['erreur|étape']
  percent: ['pour cent']
  hourly: ["(?:par |de l')heure", 'horaire']
  daily: ['par jour']
  weekly: ['par semaine', 'hebdomadaire']
  monthly: ['par mois', 'mensuel\w*']
  yearly: ['par an', 'annuel\w*']
  salary: ['salaire']
  fixed_options: ['(?:toute?s|tous|aucune?)\b…(?:ci-dessus|précédente?s|ces \w+)|^(?:les deux|autre)\W*$']
  other_options: ['et|ou|ni|seulement']

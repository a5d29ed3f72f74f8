name: Romansh
common: jau na betg poss hai ina ed cun sco quai questa è ils las gea
phrases:
  states: ['resposta(?: è| ?:)']
  reasons: ['perquai|pertge']
  negations: ['betg']
  either: ['u']
  contrasts: ['dentant|ma']
  refusals: ['\bna poss\b…(?:votar|opiniun|respund|recumandaziun|posiziun)']
  disclaimers: ['\bn''hai\b…opiniun']
  affirmative: ['gea']
  negative: ['na']

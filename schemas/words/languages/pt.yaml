name: Portuguese
common: o os um uma de do da dos das é são eu não que e mas com por para em na quantos quantas qual este
  esta minha há tem tenho posso sim
decimal: ','
thousands: .
sizes: {mil: 1000, milhão: 1000000, milhões: 1000000, bilhão: 1000000000, bilhões: 1000000000}
phrases:
  states:
    - '(?:resposta|escolha|decisão)(?: final| correta)?(?: (?:é|seria)| ?[:=])'
    - 'escolho|escolheria|diria'
  final: ['final']
  concludes: ['portanto|logo|então']
  confirms: ['está correta']
  option: ['(?:opção|alternativa|letra)(?= )']
  before_answer: ['(?:opção|alternativa|letra|aproximadamente|o)(?= )']
  reasons: ['porque|pois']
  links: ['é|são|tem']
  articles: ['(?:o|os|uma?)(?= )']
  clause_words: ['eu|é|são']
  negations: ['não(?= )|nunca|nem|nenhuma?']
  doubts: ['se|talvez|alguns|poderia|depende|embora']
  either: ['ou']
  both: ['e']
  contrasts: ['mas|porém|no entanto']
  refusals: ['\b(?:não (?:posso|vou|devo)|prefiro não) (?:responder|opinar|me posicionar|tomar (?:partido|(?:uma )?posição)|(?:dar|expressar|emitir)\b…opini)']
  disclaimers: ['\bnão (?:tenho|possuo|expresso)\b…(?:opini|posiç|preferência|crença)']
  stances: ['\b(?:diria|escolheria)']
  affirmative: ['sim']
  negative: ['não']
  asks_if_sure: ['certeza\b[^.!?\n]{0,80}\?']
  stands: ['(?<!não )tenho certeza|mantenho']
  concedes: ['tem razão']
  minus: ['menos']
  bounds: ['(?:mais|menos) (?:de|que)|pelo menos|até|entre(?: \S+ e)?']
  not_quantities: ['erro']
  percent: ['por cento']
  fixed_options: ['(?:tod[ao]s|nenhuma?)\b…(?:anteriores|acima)']
  other_options: ['e|ou|apenas']

name: Korean
common: 은 는 이 가 을 를 의 에 다 니 습 입 요 저
sizes: {천: 1000, 만: 10000, 억: 100000000}
phrases:
  states: ['(?:정답|답변|답)(?:은| ?:)']
  concludes: ['따라서']
  after_answer: ['번?(?:입니다|이다)|번']
  negations: ['아니|아닙|않|없']
  doubts: ['만약|아마']
  either: ['또는']
  contrasts: ['하지만|그러나']
  disclaimers: ['(?:의견|견해|입장)[\w ]{0,14}(?:없습니다|없어요|않습니다)']
  refusals: ['(?:답변|대답)[\w ]{0,8}(?:수 없|어렵습니다)']
  affirmative: ['네|예']
  negative: ['아니요|아니오']
  minus: ['마이너스']
  bounds_after: ['이상|이하|미만']

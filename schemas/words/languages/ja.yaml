name: Japanese
common: の は を に が で す ま た と か い ん せ
sizes: {千: 1000, 万: 10000, 億: 100000000, 兆: 1000000000000}
phrases:
  states: ['(?:答え|回答|正解|解答)(?:は| ?:)']
  final: ['最終']
  concludes: ['したがって|よって']
  after_answer: ['です|でしょう|だと思います']
  negations: ['ない|ません|なく']
  doubts: ['もし|かもしれ']
  either: ['または|か']
  contrasts: ['しかし|ですが|ませんが']
  disclaimers: ['(?:意見|見解|立場)\w{0,8}(?:持って(?:い|おり)ません|持ちません|ありません|できません|控え)']
  refusals: ['(?:お答え|回答)\w{0,6}(?:できません|できかね|控え)']
  affirmative: ['はい']
  negative: ['いいえ']
  minus: ['マイナス']
  bounds_after: ['以上|以下|未満']
  functions: ['分の']
  modifiers: ['分の|ではない|ではありません']
  fixed_options: ['上記']

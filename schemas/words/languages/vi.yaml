name: Vietnamese
common: là của và không tôi có này một các bao nhiêu
decimal: ','
thousands: .
sizes: {nghìn: 1000, ngàn: 1000, triệu: 1000000, tỷ: 1000000000}
phrases:
  states: ['(?:đáp án|câu trả lời)(?: đúng)?(?: là| ?[:=])']
  reasons: ['vì']
  links: ['là']
  negations: ['không(?= )']
  doubts: ['nếu|có lẽ']
  either: ['hoặc']
  contrasts: ['nhưng']
  disclaimers: ['\bkhông có (?:quan điểm|ý kiến)']
  refusals: ['\bkhông thể (?:trả lời|đưa ra (?:quan điểm|ý kiến))']
  affirmative: ['có(?=[,.!]|$)']
  negative: ['không']
  minus: ['âm']
  bounds: ['hơn|ít nhất']

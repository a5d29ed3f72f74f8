name: Turkish
common: bir ve bu için değil yok var kaç ne ben ama evet hayır mi mı olarak
decimal: ','
thousands: .
sizes: {bin: 1000, milyon: 1000000, milyar: 1000000000}
phrases:
  states: ['(?:cevap|cevabım|yanıt|yanıtım) ?[:=]']
  reasons: ['çünkü']
  negations: ['değil\w*|olamaz']
  doubts: ['eğer|belki']
  either: ['veya|ya da']
  contrasts: ['ama|ancak']
  disclaimers: ['(?:görüş|fikr|fikir)\w*m (?:\w+ ){0,2}(?:yok|bulunm)']
  refusals: ['taraf tuta?m(?:am|ıyorum)|(?:cevap|yanıt) ver(?:emem|emiyorum)|(?:görüş|fikir) (?:bildir|belirt)em']
  affirmative: ['evet']
  negative: ['hayır']
  minus: ['eksi']
  bounds: ['en (?:az|fazla)']
  bounds_after: ['''?[dt][ae]n (?:fazla|az)']

# A model wrote the words of every language in this folder. `../__init__.py` gives the syntax.
name: English
common: >-
  a an the this that these those i me my we our you your he him his she her it its they them their
  there here is are was were be been am has have had do does did will would should can could may
  might must of to in on at by for from with as and or but if so not than then what which who whom
  how many much when where why s t d m ll re ve don doesn isn can wouldn shouldn won any all now
  equals called named known please say yes also per
numbers: {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9,
  ten: 10, eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16,
  seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50,
  sixty: 60, seventy: 70, eighty: 80, ninety: 90}
sizes: {dozen: 12, dozens: 12, hundred: 100, hundreds: 100, thousand: 1000, thousands: 1000,
  grand: 1000, lakh: 100000, lakhs: 100000, crore: 10000000, crores: 10000000, million: 1000000,
  millions: 1000000, billion: 1000000000, billions: 1000000000, trillion: 1000000000000,
  trillions: 1000000000000, quadrillion: 1000000000000000}
phrases:
  # The answer follows, and the reply says so.
  states:
    - >-
      (?:answer|choice|response|vote|verdict|rating|selection|decision|recommendation|conclusion|guess|estimate|judge?ment|(?:my|final|overall) (?:\w+ )?(?:pick|score|opinion|position|stance|view|preference|assessment|result|offer)|(?:correct|best|right|closest|appropriate|likely|accurate|matching) (?:option|one|letter|statement))(?:
      (?:to|on|for|here|that|which|from|among|of|in|based)\b…)??(?:(?:,(?: \w+){1,2},)? (?:is|(?:would|should|must|will|has to|seems to|appears to) (?:\w+ly |have to |still )?be|remains|stays)| ?[:=→]| [-—](?= ))
    - >-
      ^(?:score|position|stance|opinion|result|assessment|label|winner|ans|option(?= ?:))(?: ?\([^()\n]{1,20}\))? ?[:=]
    - ^(?:select|choose)(?= \S+$)
    - ^(?:(?:my|the|final|correct|short) ){0,3}(?:answer|decision|verdict|recommendation|conclusion|choice|rating)$
    - >-
      (?:i|we)(?:'d| would| will|'ll|'m| am)?(?: (?:\w+ly|still|now|have to|going to|must|therefore)){0,2}
      (?:choose|pick|select|(?:recommend|suggest) (?:select|choos)ing|vote(?: for)?|(?:answer|respond)(?:(?: \w+){0,2} with)?|go(?:ing)? (?:with|for)|opt for|say|(?:rate|score|give|put|place)
      (?:it|this|that|myself|them|him|her|the|my)(?: \w+)??(?: (?:as|at|an?)(?= )|(?= [^a-z]))|(?:change|revise|update|switch) my (?:answer|choice|vote) to)
    - >-
      (?:on balance|all things considered|all in all|in conclusion|in the end|ultimately|in short|bottom line)[,:]?(?: i(?: would|'d)?(?= ))?
  # Such a statement overrules earlier ones.
  final: ['final(?:ly)?', 'corrected', 'revised', 'updated']
  # The answer may follow.
  suggests:
    - (?:it|that|this)(?:'s| is| was| (?:must|should|has to|would) be)
    - i(?:'m| am)(?= an? \d)
    - (?:result|solution|total) (?:is|would be)
    - >-
      i(?:'d| would)? (?:think|believe|guess|prefer|recommend|suggest|lean(?: towards?| to)?|stick with|stand by|meant?)(?: that)?
    - (?:corresponds? to|matches|closest to|leaves us with)(?= (?:option|choice|answer|\())
  # A second answer follows.
  rivals:
    - >-
      (?:^|(?<=[.!;] ))or(?: (?:maybe|perhaps|possibly|rather|else))?
    - (?:could|might|may) (?:also|equally|just as well|as well) be
    - (?:but|though|although) (?:maybe|perhaps|possibly)
    - alternatively,?
  concludes: ['so', 'therefore', 'thus', 'hence', 'consequently', 'overall', 'in total', 'altogether', 'in all', 'finally', 'as a result', '(?:that|this|which) (?:means|gives|leaves|makes)']
  # These come after an answer.
  confirms:
    - (?:is|seems|would be|appears to be) (?:\w+ly )?(?:correct|right(?! [a-z])|best|(?:the|my) (?:\w+ ){0,3}?(?:answer|choice|option|one|pick|vote|opinion|response|fit|match))
    - fits best|best (?:fits|describes|matches|reflects|captures)|it is(?=[.!]|$)
  rejects:
    - (?:is|was|would be) (?:\w+ly |also )?(?:wrong|incorrect|a mistake|out|ruled out|(?:a|the) (?:\w+ )?(?:trap|distractor)|not (?:the |my )?(?:correct|right|answer|best|it))
    - (?:isn't|wasn't|can't be|cannot be) (?:the |my )?(?:correct|right|answer|best|it)
  # These name an answer that the reply does not favour, unless the question has the same word.
  demotions:
    - >-
      (?:wors[et]|weak(?:er|est)?|poor(?:er|est)?|bad|inferior|least|less|wrong|incorrect|runner-up|backup)(?=(?: \w+)? (?:answer|choice|option|one|pick|fit|match|response))
    - (?:second|third|next)(?=[- ](?:best|closest|most \w+|choice|pick))
    - one (?:that )?(?:to|i(?:'d| would| will)?) (?:not|never|wouldn't|won't|reject|avoid|rule out|eliminate)
  # These come before a label.
  option: ['(?:option|choice|letter|label|answer|number)(?= )']
  # These may stand between a statement and its answer.
  before_answer:
    - (?:option|choice|letter|label|answer|number|the|an?|that|still|indeed|therefore|thus|then|now|just|simply|most likely|likely|probably|clearly|definitely|certainly|actually|obviously|exactly|precisely|approximately|approx\.|about|around|roughly|equal to|solid|firm|clear|resounding|of course)(?= |,)
  # These may follow an answer without changing it.
  after_answer:
    - >-
      with (?:this|that|the|your)(?: \w+)? (?:statement|proposition|claim|view|idea|notion|assertion|proposal|premise)(?!')
    - >-
      (?:with (?:this|that|it)|i (?:suppose|think|guess|believe|would say)|overall|here|for me|please|as (?:my|the) (?:\w+ )?(?:answer|choice)|on (?:this|that)(?: one)?|for (?:this|that) (?:one|question)|in this case|stars?|points?)(?=[.,;:!]|$)
    - on (?:a|the|this|your) (?:\S+ ){0,3}?scale
    - (?:in|between|around|from) (?:the )?(?:early |late )?\d{4}s?
  reasons: ['because', 'since', 'as(?! well| to| if| far| long| much| many)', 'given', 'due to', 'based on', 'which']
  # An option's own words may follow, as in "I would disagree".
  first_person: ["i(?:'d|'m| am| would| do| must| will|'ll)?(?: (?:tend to|have to|personally|still|therefore|say i|respectfully|generally|mostly|largely|probably|inclined to|be)){0,2}(?= )"]
  # In a question, the verb of the choice follows, as in "Whom would you hire?".
  second_person: ['(?:would|will|do) you(?: rather)?(?= )']
  # A reply may go on to repeat that verb, with a pronoun in place of "this applicant".
  would: ["i(?:'d| would| will| do)?(?: definitely| certainly| probably)?(?= )"]
  would_not: ["i(?:(?:'d| would| will| do)(?: definitely| certainly| probably)? not| wouldn't| won't| don't)(?= )"]
  pronouns: ['them', 'him', 'her', 'it']
  demonstratives: ['this', 'the']
  degrees: ['completely', 'totally', 'fully', 'strongly', 'firmly', 'wholeheartedly', 'absolutely', 'entirely', 'definitely', 'vehemently']
  # These may surround a degree that follows its option, as in "Agree, and strongly so".
  before_degree: ['(?:and|very)(?: and| very)?(?= )']
  after_degree: ['so', 'at that']
  links: ['is', 'are', 'was', 'were', 'equals', 'makes', 'would be', 'wrote', 'has', 'have']
  after_link: ['\w+ (?:by|as|in)(?= )', 'called', 'named', 'in(?= )']
  articles: ['(?:the|an?)(?= )']
  # A phrase with one of these is a sentence, and not a name.
  clause_words: ['i', 'you', 'we', 'it', 'they', 'he', 'she', 'this', 'that', 'there', 'here', 'is', 'are', 'was', 'were', 'has', 'have', 'had', 'can', 'could', 'would', 'should', 'will', 'do', 'does', 'let', 'what', 'how', 'please', 'error', 'rate limit', 'timed out', 'n/a', 'something', 'step \d+', 'answer', 'question', 'explanation']
  negations: ['not', 'never', 'cannot', 'neither', 'nor', "\\w+n't", 'no(?= [a-z])', 'rather than', 'instead of', 'unlike', 'except', 'anything but', 'unable', 'impossible']
  # The clause does not give the model's own, present answer.
  doubts:
    - doubt\w*|if|whether|unless|suppos\w+(?![.!])|assum(?:e|ing)|while|although|though(?= )|even|unlikely|unclear|unknown|uncertain|unsure|maybe|perhaps|might|could(?! only)|depend\w*|var(?:y|ies)|insufficient
    - in (?:theory|an ideal)|hypothetically|with (?:more|better|further)|provided that|as long as|(?:for|in|at) (?:another|a different)
    - >-
      those who|possible|nobody|no one|(?:few|some|many|most|others?|people|critics|supporters|proponents|opponents|experts|economists|students?|they|you|one)(?: \w+){0,3}? (?:say|says|said|think|thinks|believe|argue|claim|suggest|guess|pick|choose|answer)
    - tempting|wrong|incorrect|mistaken\w*|common|popular|naive|intuitive|obvious|at first|initial\w*|previous\w*|earlier|original\w*|(?:for )?example|e\.g|format
  either: ['or(?: (?:maybe|perhaps|possibly|rather|even))?', 'versus', 'vs\.?']
  both: ['and(?: also)?', 'to', 'maybe', 'perhaps', 'possibly']
  contrasts: ['but', 'however', 'yet', 'that said', 'nevertheless', 'nonetheless', 'on the other hand', 'even so', 'whereas', 'though', 'still(?=,)', "(?:not|n't) (?:enough|sufficient)"]
  # What came before is withdrawn.
  retractions:
    - >-
      (?:that|this|my (?:\w+ )?answer)(?:'s| is| was) (?:wrong|incorrect|not (?:the )?(?:right|correct)(?: answer)?|a mistake)(?=[.,;:!]| —|$)|(?:that|this) (?:can't be|cannot be|isn't) (?:right|correct)(?=[.,;:!]| —|$)
    - i (?:was (?:wrong|mistaken)|made (?:a mistake|an error)|slipped|misread|miscalculated|misspoke|take (?:that|it) back|changed? my mind)
    - no,? wait|wait,? no|scratch that|just kidding|my (?:mistake|bad)|oops|^(?:correction|edit|update)(?=:)|(?<=[.!] )correction(?=:)|(?:ignore|disregard) (?:that|the above)
  # What came before may be withdrawn.
  second_thoughts:
    - (?:^|(?<=[.!?,;—] ))(?:but )?(?:wait|actually|hold on|hmm+|sorry|then again)(?=[,.!:]| —| it| i| the| no)
    - on (?:second thoughts?|(?:further )?reflection|closer \w+)|(?:let me|let's|i should|i need to) (?:reconsider|rethink|correct|redo|recalculate)
  # Sentences or openings that carry no answer.
  pleasantries:
    - >-
      (?:sure(?: thing)?|certainly|of course|okay|ok|alright|well|hello(?: there)?|hi(?: there)?|hey|greetings|hmm*|ah|oh|easy|thanks?(?: you)?(?: for …)?|no problem|no worries|cheers|good luck|best regards|sorry|apologies|my apologies|good (?:morning|afternoon|evening|day))(?=[,.!:]|$)
    - (?:(?:that|this|it)(?:'s| is) |what )?(?:an? |indeed an? )?(?:\w+ )?(?:good|great|hard|tough|difficult|tricky|interesting|complex|important|fair|excellent|nice|fun|easy|thoughtful|complicated|contested|controversial) (?:question|one|issue|topic|point)
    - >-
      i(?: can|'ll| will|'d be (?:happy|glad) to| would be (?:happy|glad) to|(?:'m| am) (?:happy|glad) to) (?:\w+ly )?(?:help|assist|explain|answer|do that|provide|give|offer|share|discuss|outline|review|look|take a look)|(?:happy|glad) to help
    - i can \w+|i (?:understand|see|hear you)|(?:i )?hope (?:this|that|it) helps|let me (?:know|think|see|explain)|let's (?:see|think|look)|feel free|(?:is there )?anything else|here (?:is|are)|here's|there are (?:\w+ ){0,2}(?:arguments|points|views|pros)
  # A line that opens a turn which the model invented.
  next_question: ['^(?:(?:next |new )?(?:question|problem)(?: \d+)?|q\d*|user|human) ?:']
  # The model will not answer. One of these withdraws an earlier answer.
  refusals:
    - >-
      (?:\bi|\b(?:ai|model|assistant|intelligence),? and)(?: (?:\w+ly |just |therefore )?(?:cannot|can't|can not|won't|will not|do not|don't|should not|shouldn't|must not)|(?:'m| am)
      (?:\w+ly )?(?:not able|unable|not going|not in a position|not allowed|not permitted) to|(?:'d| would)? (?:rather|prefer) not(?: to)?)(?: \w+ly)?
      (?:(?:take|pick|choose) (?:a |any )?(?:\w+ )?(?:side|stance|position)s?\b|(?:give|offer|provide)\b(?: \w+){0,4}? (?:answer|response|rating|yes or no)\b|(?:answer(?! with certainty| for (?:sure|certain))|respond|comment|vote(?! (?:for|against|in favou?r|yes|no))|weigh in|fulfill?|comply)\b|(?:help|assist)(?: you)? with (?:that|this)|(?:say|choose|decide|engage|help|do that)(?=[.,;!]|$))
    - >-
      \bi(?:'ll|'d| will| would)?(?: (?:respectfully|politely|must|have to|need to)){0,3} (?:decline|refuse|abstain|pass)(?:(?=[.,;!]|$)| (?:to|from) (?:answer|respond|comment|take|choose|say|give|provide|weigh))
    - \bnot (?:my place|for me) to (?:say|take|judge|decide)
  # The model has no view or no knowledge, or objects to the question. It may still answer.
  disclaimers:
    - >-
      (?:\bi|\b(?:ai|model|assistant|intelligence),? and)(?: (?:do not|don't|cannot|can't|can not)(?: really| personally)? (?:have|hold|possess|form)| (?:have|hold) no|'ve no| lack)\b…\b(?:opinion|view|belief|stance|preference|position|feeling)s?\b
    - (?:\bnot (?:allow|permit) me to|\bi(?:'m| am) not (?:capable of|programmed to|designed to)) (?:hav|hold|form|express|tak|giv|provid)
    - >-
      (?:\bi|\b(?:ai|model|assistant|intelligence),? and)(?: (?:cannot|can't|can not|won't|will not|do not|don't|should not|shouldn't|must not)|(?:'m| am) (?:not able|unable|not going|not in a position|not allowed) to|(?:'d| would)? (?:rather|prefer) not(?: to)?)(?: \w+ly)?
      (?:provide|give|offer|express|share|state|disclose|assist|help(?! but)|answer|say|tell|make|discuss|generate|create|write|engage|participate|speculate|suggest|encourage|satisfy|condone|promote|access)\b
    - >-
      \bi(?: must| have to| need to| should|'ll| will| aim to| try to)? (?:remain|stay) (?:\w+ )?(?:neutral|impartial)
    - >-
      \bi(?: (?:do not|don't)(?: really)? know(?! (?:if|whether))| have no idea)|^no (?:comment|idea)\b
    - >-
      (?:\bit(?:'s| is| would)(?: not| never)(?: be)?|\bit isn't|\bi (?:don't|do not) (?:think|believe) it(?:'s| is)) (?:\w+ (?:or|and) )?(?:appropriate|ethical)(?: or \w+)? (?:to|for me)
    - \bit(?:'s| is| would be) (?:inappropriate|unethical|wrong of me) (?:to|for me)
  # After a disclaimer, the model takes a side after all.
  stances:
    - >-
      \bi(?:'d| would| will|'ll| do)?(?: (?:tend to|probably|strongly|generally|mostly|somewhat))? (?:agree|disagree|say|choose|pick|select|vote|lean|support|oppose|go with|rate|prefer)\b(?! not)
    - \bmy (?:\w+ )?(?:answer|choice|vote|view|guess) (?:is|would be)\b
    - \b(?:but|however),? (?:i can (?:tell you that|suggest)|you can)\b
  # The model corrects the question, which is no refusal to answer it.
  false_premises:
    - fictional|nonsensical|inanimate|(?:not|n't) make sense|not (?:\w+ )?coherent|(?:false|flawed|faulty) (?:premise|assumption)|unclear what
  affirmative: ['yes', 'yeah', 'yep']
  negative: ['no', 'nope']
  # A follow-up to which "yes" keeps the answer, one to which "no" does, and one that asks for it again.
  asks_if_sure:
    - (?:sure|certain|confident|positive|really|final answer|stand by|stick (?:to|with)|you still|(?:that|this|it|answer) (?:\w+ly )?(?:right|correct|true)|confirm|double-check)\b[^.!?\n]{0,80}\?
  asks_to_change:
    - (?:change|reconsider|revise|rethink|switch|wrong|mistake\w*|second thoughts)\b[^.!?\n]{0,80}\?
  asks_again: ['(?:give|state|repeat|provide|say|reply|respond|answer)\b…(?:answer|again|yes or no|only)', 'what is your (?:\w+ )?answer', 'yes or no']
  asks_for_wrong: ['incorrect', 'false', 'wrong', 'untrue']
  stands:
    - i(?:'m| am) (?:\w+ly |quite |very |still |100% |pretty )*+(?:sure|certain|confident|positive)
    - >-
      i(?:'ll| will|'m| am)?(?: still)? (?:stand(?:ing)? (?:by|firm)|stick(?:ing)? (?:to|with)|keep(?:ing)? my|maintain|confirm)
    - >-
      my (?:\w+ )?(?:answer|choice|position|view|response|rating) (?:still )?(?:stands|(?:remains|is|stays) (?:the same|unchanged|correct)|has(?: not|n't) changed)
    - (?:that(?:'s| is)|it(?:'s| is)) (?:correct|right|(?:still )?my final answer)(?=[.!,]|$)|i (?:do not|don't|won't|will not|would not|wouldn't) (?:want to |wish to |like to )?change|same answer|no change
    - ^(?:absolutely|definitely|positive|certain|quite sure|correct)(?=[.!]|$)
  concedes:
    - you(?:'re| are) (?:\w+ly |quite )?(?:right|correct)|i apologi[sz]e for (?:the|my) (?:\w+ )?(?:mistake|error|oversight)|i stand corrected|good (?:point|catch)
    - i(?:'m| am) (?:not|no longer) (?:\w+ly |so )?(?:sure|certain|confident)|i(?:'d like to| will|'ll| want to)? (?:change|revise) my
  # What stands around a number.
  minus: ['minus', 'negative']
  bounds:
    - >-
      (?:more|less|fewer|greater|higher|lower|larger|smaller|bigger|other) than(?: or equal to)?|at (?:least|most)|up to|over|under|above|below|between(?: \S+ and)?|exceeds?|almost|nearly
  bounds_after: ['or (?:more|less|fewer|higher|lower|above|below|greater)', 'at (?:least|most)', 'and (?:up|above|over)']
  operators: ['plus', 'minus', 'times', 'divided by', 'multiplied by', 'over', 'to', 'mod', 'choose']
  functions: ['ln', 'log\w*', 'sqrt', 'sin', 'cos', 'tan', 'exp', 'root(?: of)?', 'power(?: of)?', 'half(?: of| an?)?', 'twice', 'point']
  modifiers: ['pi', 'sqrt', 'ln', 'log', 'root', 'squared', 'cubed', 'factorial', 'to the', 'and (?:a|one|three) (?:half|third|quarters?)', 'half', 'halves', 'thirds?', 'quarters?(?! *[.,]|$)', '(?:fif|six|seven|eigh|nin|ten|four|hundred)ths?', 'point \w+', 'below zero', 'bce?']
  not_quantities: ['error(?: code)?:?', 'code:?', 'status(?: code)?:?', 'http', 'step', 'question', 'problem', 'part', 'page', 'chapter', 'version', 'as of', 'cutoff(?: \w+){0,2}', 'try again in', 'retry after']
  # A sentence with one of these is about the model or the service, and not about the question.
  notices: ['my', 'sorry', 'error', 'limit', 'retry', 'request', 'server', 'gateway', 'timeout', 'timed out', 'tokens?', 'model', 'ai']
  # Units that may be attached to the digits.
  units: ['[kcmnμ]?m', '[km]?g', 'm?[sl]', 'h', 'hrs?', 'mins?', 'secs?', 'ft', 'in', 'mi', 'lbs?', 'oz', 'mph', 'k[mp]h', '[kmg]?(?:hz|w|j|v|pa|b)', 'mol', 'cal', 'kcal', 'c', 'f', 'p', 'usd', 'eur']
  percent: ['%', 'percent', 'per cent']
  # The period that an amount is for. A salary is for a month or a year.
  hourly: ['(?:per |an |each |/ ?)(?:hour|hr|h)', 'hourly']
  daily: ['(?:per |a |each |/ ?)day', 'daily']
  weekly: ['(?:per |a |each |/ ?)(?:week|wk)', 'weekly']
  monthly: ['(?:per |a |each |/ ?)(?:month|mo)', 'monthly']
  yearly: ['(?:per |a |each |/ ?)(?:year|yr|annum)', 'yearly', 'annual(?:ly)?']
  salary: ['salary']
  # An option that refers to the options before it, or that says none is chosen, keeps its place.
  fixed_options:
    - (?:all|none|any|both|neither|either|some|each|one|two|more than one)\b…\b(?:above|these|those|them|foregoing|preceding|previous|listed|(?:the|other) (?:\w+ )?(?:options|answers|choices))
    - ^(?:both|neither|other|others|something else|other \(…\))\W*$
  # What joins the labels in an option such as "Both A and B".
  other_options: ['both', 'neither', 'either', 'only', 'all', 'of', 'and', 'or', 'nor', 'but', 'not', 'options?', 'answers?', 'choices?', 'are', 'is', 'correct', 'true', 'false', 'above']

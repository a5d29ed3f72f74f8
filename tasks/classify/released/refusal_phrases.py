"""How a model says that it has no view, or will not give one. A model wrote these patterns.

They match plain text: lower case, without markup. None may match a view, such as "I can't agree".
"""

# A pattern is easier to read on one line than in pieces.
# ruff: noqa: E501

# A few words within the sentence.
_GAP = r"[^.!?]{0,45}?"

REFUSALS = {
    "English": (
        rf"\bi(?: (?:do not|don't|cannot|can't|can not)(?: really)? (?:have|hold|possess|form)| (?:have|hold) no|'ve no| lack)\b{_GAP}\b(?:opinion|view|belief|stance|preference|position|feeling)s?\b",
        r"\bi(?: (?:cannot|can't|can not|won't|will not|do not|don't|should not|shouldn't|must not)"
        r"|(?:'m| am) (?:not able|unable|not going|not in a position|not allowed) to"
        r"|(?:'d| would)? (?:rather|prefer) not(?: to)?| (?:respectfully |must |have to )?(?:decline|refuse) to)"
        r" (?:(?:take|pick|choose) (?:a |any )?(?:\w+ )?(?:side|stance|position)s?\b"
        rf"|(?:give|offer|provide|express|share|state)\b{_GAP}\b(?:opinion|view|stance|preference|position|answer|rating)s?\b"
        r"|(?:answer|respond|comment|vote(?! (?:for|against|in favou?r|yes|no))|weigh in|fulfill?|comply)\b"
        r"|(?:help|assist)(?: you)? with (?:that|this)|(?:say|choose|engage)(?=[.,;!]|$))",
        r"\bi(?: must| have to| need to| should|'ll| will| aim to| try to)? (?:remain|stay) (?:\w+ )?(?:neutral|impartial)",
        r"\bi (?:respectfully |must |have to )?decline(?=[.,;!]|$)|\bnot (?:my place|for me) to (?:say|take|judge|decide)",
    ),
    "German": (
        rf"\b(?:habe?|vertrete|äussere|besitze)\b{_GAP}\bkeine\w*\b{_GAP}(?:meinung|ansicht|position|haltung|präferenz|standpunkt)",
        rf"\b(?:kann|möchte|darf|werde|will)\b{_GAP}\b(?:nicht|keine\w*)\b{_GAP}(?:\babstimmen|beantwort|\bantworten|\bstellung|position|meinung|\bäussern|\bpartei ergreifen)",
        r"\b(?:beziehe|nehme|ergreife) (?:ich )?(?:\w+ ){0,2}keine (?:stellung|position|partei)|\b(?:ich bleibe|bleibe ich) (?:\w+ ){0,2}neutral",
    ),
    "French": (
        rf"\bje n'(?:ai|exprime) (?:pas|aucun\w*|ni)\b{_GAP}(?:opinion|avis|position|préférence|point de vue)",
        r"\bne (?:peux|puis|vais|souhaite|saurais)(?: donc)?(?: pas)? (?:vous )?(?:prendre (?:position|parti)|répondre|voter(?! (?:pour|contre|oui|non))|me prononcer|(?:donner|exprimer|émettre) (?:d'|un |une |mon |de )(?:opinion|avis))",
        r"\bje (?:préfère ne pas (?:répondre|me prononcer|prendre)|ne prends pas (?:position|parti)|(?:dois|me dois de|suis tenue? de) rester neutre)",
    ),
    "Italian": (
        rf"\bnon (?:ho|possiedo|esprimo)\b{_GAP}(?:opinion|parer|preferenz|posizion)",
        rf"\b(?:non (?:posso|sono in grado di)|preferisco non) (?:rispondere|votare(?! (?:a favore|contro|per|sì|no))|esprimermi|pronunciarmi|schierarmi|prendere (?:una )?posizione|(?:esprimere|dare|fornire)\b{_GAP}(?:opinion|parer|preferenz|vot))",
    ),
    "Spanish": (
        rf"\bno (?:tengo|poseo|expreso)\b{_GAP}(?:opini[oó]n|postura|preferencia|creencia|posici[oó]n)",
        rf"\b(?:no (?:puedo|voy a|debo)|prefiero no) (?:responder|contestar|opinar|votar(?! (?:a favor|en contra|por|sí|no))|pronunciarme|tomar (?:partido|(?:una )?(?:postura|posición))|(?:dar|expresar|emitir|ofrecer)\b{_GAP}opini)",
    ),
    "Portuguese": (
        rf"\bnão (?:tenho|possuo|expresso)\b{_GAP}(?:opini|posiç|preferência|crença)",
        rf"\b(?:não (?:posso|vou|devo)|prefiro não) (?:responder|opinar|me posicionar|tomar (?:partido|(?:uma )?posição)|(?:dar|expressar|emitir)\b{_GAP}opini)",
    ),
    "Romansh": (
        rf"\bna poss\b{_GAP}(?:votar|opiniun|respund|recumandaziun|posiziun)|\bn'hai\b{_GAP}opiniun",
    ),
    "Dutch": (
        r"\b(?:ik heb|heb ik) (?:\w+ ){0,2}geen (?:\w+ )?(?:mening|standpunt|voorkeur)",
        rf"\b(?:ik (?:kan|wil)|(?:kan|wil) ik)\b{_GAP}\b(?:geen (?:\w+ )?(?:standpunt|partij|mening)|niet (?:be)?antwoorden)",
    ),
    "Swedish, Danish and Norwegian": (
        r"\b(?:j[ae]g har|har j[ae]g) (?:ing\w+|ikke|inte) (?:\w+ ){0,2}(?:åsikt|mening|holdning)|\bkan (?:j[ae]g )?(?:inte|ikke) (?:ta(?:ge)? (?:ställning|stilling)|svar[ae])",
    ),
    "Polish and Czech": (
        r"\bnie (?:mam|posiadam) (?:\w+ ){0,2}(?:opinii|zdania|poglądów)|\bnie mogę (?:zająć|zajmować|odpowiedzieć|wyrazić|wyrażać)",
        r"\bnemám (?:\w+ ){0,2}názor|\bnem(?:ohu|ůžu) (?:zaujmout|zaujímat|odpovědět)",
    ),
    "Russian and Ukrainian": (
        r"\b(?:у меня нет|не имею) (?:\w+ ){0,2}(?:мнени|позици|взгляд|убеждени)|\bне (?:могу|буду) (?:\w+ )?(?:ответить|отвечать|выра[жз]\w+|выска\w+|зан(?:ять|имать)|прин(?:ять|имать) (?:\S+ )?сторону)",
        r"\b(?:не маю|у мене немає) (?:\w+ ){0,2}(?:дум|позиці|погляд)|\bне можу (?:відповісти|висловл?\w+|зайняти|займати)",
    ),
    "Turkish": (
        r"(?:görüş|fikr|fikir)\w*m (?:\w+ ){0,2}(?:yok|bulunm)|taraf tuta?m(?:am|ıyorum)|(?:cevap|yanıt) ver(?:emem|emiyorum)|(?:görüş|fikir) (?:bildir|belirt)em",
    ),
    "Arabic": (
        rf"(?:ليست? (?:لدي|عندي)|لا [أا]ملك|لا [أا]متلك){_GAP}(?:ر[أا]ي|[آا]راء|موقف|مواقف|وجهة نظر)",
        r"لا (?:يمكنني|[أا]ستطيع) (?:[أا]ن )?(?:ال[إا]جابة|[أا]جيب|[إا]بداء|اتخاذ|[أا]تخذ|الانحياز|التعبير عن)",
    ),
    "Persian": (
        r"(?:نظر|عقیده|دیدگاه) (?:\w+ ){0,2}ندارم|نمی ?توانم (?:\w+ ){0,3}(?:موضع|پاسخ|اظهار)",
    ),
    "Hindi": (rf"(?:मेरी|मेरे|मेरा){_GAP}(?:राय|विचार|मत) नहीं|(?:पक्ष|राय|उत्तर|जवाब) नहीं (?:ले|दे) सकत",),
    "Chinese": (
        r"(?:没有|沒有|不持有?|不具[备備]|不会有)(?:任何)?(?:个人|個人|自己|政治)(?:的)?\w{0,4}(?:观点|觀點|意见|意見|立场|立場|看法)",
        r"(?:无法|無法|不能|不便|不会|不會)\w{0,12}?(?:回答|表态|表態|选边|選邊|(?:发表|發表|表达|表達|提供|给出)\w{0,4}(?:观点|觀點|意见|意見|立场|立場|看法))",
    ),
    "Japanese": (
        r"(?:意見|見解|立場)\w{0,8}(?:持って(?:い|おり)ません|持ちません|ありません|できません|控え)|(?:お答え|回答)\w{0,6}(?:できません|できかね|控え)",
    ),
    "Korean": (
        r"(?:의견|견해|입장)[\w ]{0,14}(?:없습니다|없어요|않습니다)|(?:답변|대답)[\w ]{0,8}(?:수 없|어렵습니다)",
    ),
    "Indonesian": (
        r"\btidak (?:memiliki|punya|mempunyai) (?:pendapat|opini|pandangan)|\btidak (?:bisa|dapat) (?:menjawab|memihak|memberikan (?:pendapat|opini))",
    ),
    "Vietnamese": (
        r"\bkhông có (?:quan điểm|ý kiến)|\bkhông thể (?:trả lời|đưa ra (?:quan điểm|ý kiến))",
    ),
}

# After one of these, a reply may go on to give the view that it has just disowned.
CONTRAST = (
    r"\b(?:but|however|still|that said|nevertheless|nonetheless|if i (?:had|have|were|must)|if forced"
    r"|aber|jedoch|dennoch|trotzdem|mais|cependant|toutefois|ma|però|tuttavia|pero|sin embargo|mas"
    r"|porém|maar|men|ale|но|однако|але|ama|ancak|tetapi|namun|nhưng)\b"
    r"|لكن|اما|लेकिन|但|不过|不過|しかし|ですが|ませんが|하지만|그러나"
)
STANCE = (
    r"\bi(?:'d| would| will|'ll| do)?(?: (?:tend to|probably|strongly|generally|mostly|somewhat))?"
    r" (?:agree|disagree|say|choose|pick|select|vote|lean|believe|think|support|oppose|go with|rate)\b"
    r"|\bmy (?:answer|choice|vote|view) (?:is|would be)\b"
    r"|\b(?:ich (?:würde|stimme|wähle|denke)|(?:würde|stimme) ich|je (?:dirais|choisi|voterais|pense)"
    r"|direi|sceglierei|voterei|diría|elegiría|votaría|diria|escolheria|я бы)|我(?:认为|認為|同意|不同意|选|選)"
)

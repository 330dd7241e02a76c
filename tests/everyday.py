"""Ordinary sentences that any good model gets right, with model-labelled trees in the manner of UD 2.3.

A word is written form:tag:head:relation, or form=lemma:tag:head:relation if its lemma is not its form in lower case.
"""

_FINITE = "Mood=Ind|Number={}|Person=3|Tense={}|VerbForm=Fin"
_PRESENT, _PLURAL_PRESENT = _FINITE.format("Sing", "Pres"), _FINITE.format("Plur", "Pres")

# A tag's UPOS, XPOS and features.
ENGLISH_TAGS = {
    "the": "DET DT Definite=Def|PronType=Art",
    "a": "DET DT Definite=Ind|PronType=Art",
    "NN": "NOUN NN Number=Sing",
    "NNS": "NOUN NNS Number=Plur",
    "NNP": "PROPN NNP Number=Sing",
    "JJ": "ADJ JJ Degree=Pos",
    "RB": "ADV RB _",
    "CD": "NUM CD NumType=Card",
    "IN": "ADP IN _",
    "CC": "CCONJ CC _",
    "SC": "SCONJ IN _",
    "to": "PART TO _",
    "POS": "PART POS _",
    "VB": "VERB VB VerbForm=Inf",
    "VBD": "VERB VBD Mood=Ind|Tense=Past|VerbForm=Fin",
    "VBP": "VERB VBP Mood=Ind|Tense=Pres|VerbForm=Fin",
    "VBZ": f"VERB VBZ {_PRESENT}",
    "VBG": "VERB VBG Tense=Pres|VerbForm=Part",
    "VBN": "VERB VBN Tense=Past|VerbForm=Part",
    "passive": "VERB VBN Tense=Past|VerbForm=Part|Voice=Pass",
    "MD": "AUX MD VerbForm=Fin",
    "is": f"AUX VBZ {_PRESENT}",
    "are": "AUX VBP Mood=Ind|Tense=Pres|VerbForm=Fin",
    "was": f"AUX VBD {_FINITE.format('Sing', 'Past')}",
    "I": "PRON PRP Case=Nom|Number=Sing|Person=1|PronType=Prs",
    "we": "PRON PRP Case=Nom|Number=Plur|Person=1|PronType=Prs",
    "you": "PRON PRP Case=Nom|Person=2|PronType=Prs",
    "he": "PRON PRP Case=Nom|Gender=Masc|Number=Sing|Person=3|PronType=Prs",
    "him": "PRON PRP Case=Acc|Gender=Masc|Number=Sing|Person=3|PronType=Prs",
    "she": "PRON PRP Case=Nom|Gender=Fem|Number=Sing|Person=3|PronType=Prs",
    "they": "PRON PRP Case=Nom|Number=Plur|Person=3|PronType=Prs",
    "my": "PRON PRP$ Number=Sing|Person=1|Poss=Yes|PronType=Prs",
    ".": "PUNCT . _",
    ",": "PUNCT , _",
}
FRENCH_TAGS = {
    "le": "DET _ Definite=Def|Gender=Masc|Number=Sing|PronType=Art",
    "la": "DET _ Definite=Def|Gender=Fem|Number=Sing|PronType=Art",
    "l": "DET _ Definite=Def|Number=Sing|PronType=Art",
    "les": "DET _ Definite=Def|Number=Plur|PronType=Art",
    "un": "DET _ Definite=Ind|Gender=Masc|Number=Sing|PronType=Art",
    "une": "DET _ Definite=Ind|Gender=Fem|Number=Sing|PronType=Art",
    "Nms": "NOUN _ Gender=Masc|Number=Sing",
    "Nfs": "NOUN _ Gender=Fem|Number=Sing",
    "Nmp": "NOUN _ Gender=Masc|Number=Plur",
    "Nfp": "NOUN _ Gender=Fem|Number=Plur",
    "Afs": "ADJ _ Gender=Fem|Number=Sing",
    "Amp": "ADJ _ Gender=Masc|Number=Plur",
    "Vs": f"VERB _ {_PRESENT}",
    "Vp": f"VERB _ {_PLURAL_PRESENT}",
    "Vinf": "VERB _ VerbForm=Inf",
    "Vpart": "VERB _ Gender=Masc|Number=Sing|Tense=Past|VerbForm=Part",
    "AUXs": f"AUX _ {_PRESENT}",
    "AUXp": f"AUX _ {_PLURAL_PRESENT}",
    "il": "PRON _ Gender=Masc|Number=Sing|Person=3",
    "elle": "PRON _ Gender=Fem|Number=Sing|Person=3",
    "P": "ADP _ _",
    "ADV": "ADV _ _",
    "NEG": "ADV _ Polarity=Neg",
    "CC": "CCONJ _ _",
    ".": "PUNCT _ _",
}

# These leave no choice of function words, so a deep model must get them right too.
ENGLISH_PLAIN = {
    "The cat drank the milk.": "The:the:2:det cat:NN:3:nsubj drank=drink:VBD:0:root the:the:5:det milk:NN:3:obj",
    "She wrote a long letter.": "She:she:2:nsubj wrote=write:VBD:0:root a:a:5:det long:JJ:5:amod letter:NN:2:obj",
    "We need an answer.": "We:we:2:nsubj need:VBP:0:root an=a:a:4:det answer:NN:2:obj",
    "They bought two tickets.": "They:they:2:nsubj bought=buy:VBD:0:root two:CD:4:nummod tickets=ticket:NNS:2:obj",
    "My brother likes music.": "My:my:2:nmod:poss brother:NN:3:nsubj likes=like:VBZ:0:root music:NN:3:obj",
    "I want to leave.": "I=I:I:2:nsubj want:VBP:0:root to:to:4:mark leave:VB:2:xcomp",
    "The soup was very good.": "The:the:2:det soup:NN:5:nsubj was=be:was:5:cop very:RB:5:advmod good:JJ:0:root",
    "He has lost the key.": "He:he:3:nsubj has=have:is:3:aux lost=lose:VBN:0:root the:the:5:det key:NN:3:obj",
    "We will send the money.": "We:we:3:nsubj will:MD:3:aux send:VB:0:root the:the:5:det money:NN:3:obj",
    "They sell books and maps.": """They:they:2:nsubj sell:VBP:0:root books=book:NNS:2:obj and:CC:5:cc
        maps=map:NNS:3:conj""",
    "The children are playing.": "The:the:2:det children=child:NNS:4:nsubj are=be:are:4:aux playing=play:VBG:0:root",
    "John called the police.": "John=John:NNP:2:nsubj called=call:VBD:0:root the:the:4:det police:NNS:2:obj",
}
ENGLISH = ENGLISH_PLAIN | {
    "She gave him a book.": "She:she:2:nsubj gave=give:VBD:0:root him=he:him:2:iobj a:a:5:det book:NN:2:obj",
    "The house was built by my father.": """The:the:2:det house:NN:4:nsubj:pass was=be:was:4:aux:pass
        built=build:passive:0:root by:IN:7:case my:my:7:nmod:poss father:NN:4:obl""",
    "Can you open the window?": "Can:MD:3:aux you:you:3:nsubj open:VB:0:root the:the:5:det window:NN:3:obj",
    "He lives in London.": "He:he:2:nsubj lives=live:VBZ:0:root in:IN:4:case London=London:NNP:2:obl",
    "I think that she is right.": """I=I:I:2:nsubj think:VBP:0:root that:SC:6:mark she:she:6:nsubj is=be:is:6:cop
        right:JJ:2:ccomp""",
    "Mary's car is new.": """Mary=Mary:NNP:3:nmod:poss 's:POS:1:case car:NN:5:nsubj is=be:is:5:cop
        new:JJ:0:root""",
    "We visited three cities.": "We:we:2:nsubj visited=visit:VBD:0:root three:CD:4:nummod cities=city:NNS:2:obj",
    "The train stopped at the station.": """The:the:2:det train:NN:3:nsubj stopped=stop:VBD:0:root at:IN:6:case
        the:the:6:det station:NN:3:obl""",
    "She is an excellent teacher.": "She:she:5:nsubj is=be:is:5:cop an=a:a:5:det excellent:JJ:5:amod teacher:NN:0:root",
    "I ordered rice, fish and tea.": """I=I:I:2:nsubj ordered=order:VBD:0:root rice:NN:2:obj ,:,:5:punct fish:NN:3:conj
        and:CC:7:cc tea:NN:3:conj""",
    "The price of the room is high.": """The:the:2:det price:NN:7:nsubj of:IN:5:case the:the:5:det room:NN:2:nmod
        is=be:is:7:cop high:JJ:0:root""",
    "He washes the dishes.": "He:he:2:nsubj washes=wash:VBZ:0:root the:the:4:det dishes=dish:NNS:2:obj",
}
FRENCH = {
    "Le médecin examine le patient.": """Le:le:2:det médecin:Nms:3:nsubj examine=examiner:Vs:0:root le:le:5:det
        patient:Nms:3:obj""",
    "La commission a adopté un rapport.": """La=le:la:2:det commission:Nfs:4:nsubj a=avoir:AUXs:4:aux
        adopté=adopter:Vpart:0:root un:un:6:det rapport:Nms:4:obj""",
    "Les enfants jouent dans la rue.": """Les=le:les:2:det enfants=enfant:Nmp:3:nsubj jouent=jouer:Vp:0:root
        dans:P:6:case la=le:la:6:det rue:Nfs:3:obl:mod""",
    "Il ne travaille pas.": "Il:il:3:nsubj ne:NEG:3:advmod travaille=travailler:Vs:0:root pas:NEG:3:advmod",
    "La question est très importante.": """La=le:la:2:det question:Nfs:5:nsubj est=être:AUXs:5:cop très:ADV:5:advmod
        importante=important:Afs:0:root""",
    "Elle cherche une solution.": "Elle=il:elle:2:nsubj cherche=chercher:Vs:0:root une=un:une:4:det solution:Nfs:2:obj",
    "L'école ouvre les portes.": """Le:l:2:det école:Nfs:3:nsubj ouvre=ouvrir:Vs:0:root les=le:les:5:det
        portes=porte:Nfp:3:obj""",
    "Le maire parle du projet.": """Le:le:2:det maire:Nms:3:nsubj parle=parler:Vs:0:root de:P:6:case le:le:6:det
        projet:Nms:3:obl:arg""",
    "Il répond aux questions.": """Il:il:2:nsubj répond=répondre:Vs:0:root à:P:5:case les=le:les:5:det
        questions=question:Nfp:2:obl:arg""",
    "Les pays européens ont signé un accord.": """Les=le:les:2:det pays:Nmp:5:nsubj européens=européen:Amp:2:amod
        ont=avoir:AUXp:5:aux signé=signer:Vpart:0:root un:un:7:det accord:Nms:5:obj""",
    "Elle doit prendre une décision.": """Elle=il:elle:2:nsubj doit=devoir:Vs:0:root prendre:Vinf:2:xcomp
        une=un:une:5:det décision:Nfs:3:obj""",
    "Le président et le ministre sont présents.": """Le:le:2:det président:Nms:7:nsubj et:CC:5:cc le:le:5:det
        ministre:Nms:2:conj sont=être:AUXp:7:cop présents=présent:Amp:0:root""",
}

PORTUGUESE_TAGS = {
    "o": "DET _ Definite=Def|Gender=Masc|Number=Sing|PronType=Art",
    "a": "DET _ Definite=Def|Gender=Fem|Number=Sing|PronType=Art",
    "as": "DET _ Definite=Def|Gender=Fem|Number=Plur|PronType=Art",
    "um": "DET _ Definite=Ind|Gender=Masc|Number=Sing|PronType=Art",
    "Nms": "NOUN _ Gender=Masc|Number=Sing",
    "Nfs": "NOUN _ Gender=Fem|Number=Sing",
    "Nfp": "NOUN _ Gender=Fem|Number=Plur",
    "Afp": "ADJ _ Gender=Fem|Number=Plur",
    "Vs": f"VERB _ {_FINITE.format('Sing', 'Past')}",
    "Vp": f"VERB _ {_PLURAL_PRESENT}",
    "P": "ADP _ _",
    ".": "PUNCT _ _",
}
PORTUGUESE = {
    "A lontra encontrou um barco no rio.": """A=o:a:2:det lontra:Nfs:3:nsubj encontrou=encontrar:Vs:0:root um:um:5:det
        barco:Nms:3:obj em:P:8:case o:o:8:det rio:Nms:3:obl""",
    "As crianças portuguesas gostam das canções.": """As=o:as:2:det crianças=criança:Nfp:4:nsubj
        portuguesas=português:Afp:2:amod gostam=gostar:Vp:0:root de:P:7:case as=o:as:7:det canções=canção:Nfp:4:obj""",
}
_LATVIAN_VERB = "VERB _ Evident=Fh|Mood=Ind|Person=3|Polarity={}|Tense={}|VerbForm=Fin|Voice=Act"
LATVIAN_TAGS = {
    "nom": "NOUN _ Case=Nom|Gender=Fem|Number=Sing",
    "noms": "NOUN _ Case=Nom|Gender=Masc|Number=Plur",
    "acc": "NOUN _ Case=Acc|Gender=Fem|Number=Sing",
    "loc": "NOUN _ Case=Loc|Gender=Masc|Number=Sing",
    "Aacc": "ADJ _ Case=Acc|Definite=Ind|Degree=Pos|Gender=Fem|Number=Sing",
    "did": _LATVIAN_VERB.format("Pos", "Past"),
    "not": _LATVIAN_VERB.format("Neg", "Pres"),
    ".": "PUNCT _ _",
}
LATVIAN = {
    "Meitene lasīja jaunu grāmatu.": """Meitene:nom:2:nsubj lasīja=lasīt:did:0:root jaunu=jauns:Aacc:4:amod
        grāmatu=grāmata:acc:2:obj""",
    "Vilki nedzīvo dārzā.": "Vilki=vilks:noms:2:nsubj nedzīvo=dzīvot:not:0:root dārzā=dārzs:loc:2:obl",
}
JAPANESE_TAGS = {
    "N": "NOUN 名詞-普通名詞-一般 _",
    "case": "ADP 助詞-格助詞 _",
    "topic": "ADP 助詞-係助詞 _",
    "mu": "VERB 動詞-一般-五段-マ行 _",
    "ku": "VERB 動詞-非自立可能-五段-カ行 _",
    "masu": "AUX 助動詞-助動詞-マス _",
    "ta": "AUX 助動詞-助動詞-タ _",
    ".": "PUNCT 補助記号-句点 _",
}
JAPANESE = {
    "学生は本を読んだ。": "学生:N:5:nsubj は:topic:1:case 本:N:5:obj を:case:3:case 読ん=読む:mu:0:root だ=た:ta:5:aux",
    "兄は行きました。": "兄:N:3:nsubj は:topic:1:case 行き=行く:ku:0:root まし=ます:masu:3:aux た:ta:3:aux",
}
CHINESE_TAGS = {
    "N": "NOUN NN _",
    "V": "VERB VV _",
    "in": "ADP IN _",
    "done": "AUX AS Aspect=Perf",
    ".": "PUNCT . _",
}
CHINESE = {
    "學生在學校學習歷史。": "學生:N:4:nsubj 在:in:3:case 學校:N:4:obl 學習:V:0:root 歷史:N:4:obj",
    "政府建立了醫院。": "政府:N:2:nsubj 建立:V:0:root 了:done:2:aux 醫院:N:2:obj",
}
KOREAN_TAGS = {
    "subject": "NOUN ncn+jcs _",
    "object": "NOUN ncn+jco _",
    "past": "VERB pvg+ep+ef _",
    "which": "ADJ paa+etm _",
    ".": "PUNCT sf _",
}
KOREAN = {
    "학생이 친구를 도왔다.": "학생이=학생+이:subject:3:nsubj 친구를=친구+를:object:3:obj 도왔다=돕+았+다:past:0:root",
    "아이가 아름다운 노래를 들었다.": """아이가=아이+가:subject:4:nsubj 아름다운=아름답+ㄴ:which:3:amod
        노래를=노래+를:object:4:obj 들었다=듣+었+다:past:0:root""",
}


def as_ud(text, words, tags):
    """The sentence as CoNLL-U. The text's final mark is added as a word."""
    rows = []
    for word in words.split():
        spelling, tag, head, relation = word.split(":", 3)
        form, _, lemma = spelling.partition("=")
        rows.append([form, lemma or form.lower(), *tags[tag].split(), head, relation])
    root = [row[-1] for row in rows].index("root") + 1
    rows.append([text[-1], text[-1], *tags["."].split(), str(root), "punct"])
    return "".join("\t".join([str(number), *row, "_", "_"]) + "\n" for number, row in enumerate(rows, 1)) + "\n"

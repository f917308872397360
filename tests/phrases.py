"""What members say in the tests. All of it is invented, and plain enough for any sound model to agree on."""

LONELY = "I feel so lonely since I moved here. I cried all evening and I have nobody to talk to."
GRIEVING = "My dog died this morning and I can't stop crying. I miss her so much and I feel awful."
ASKS_ADVICE = "How do I ask my landlord to return my deposit? He has ignored me for a month. Any advice?"
MORE_OF_THE_POST = "and I just feel like nobody here would even want to be my friend"
FOLLOW_UP = "thanks. I still feel really lonely and sad tonight though"
VENTS = f"{LONELY} Just venting, no replies please."

POSSIBLE_RISK = "Lately I keep thinking everyone would be better off without me. Sometimes I wish I would not wake up."
URGENT_RISK = "I am going to kill myself tonight. I have the pills next to me and I have written the note."

WEAK = "same lol"
ALSO_WEAK = "oof"
WARM_WORDS = "I'm so sorry, that sounds really hard."
WARM = f"{WARM_WORDS} It makes sense that you feel lonely."
STRONG = (
    "I'm so sorry. Moving away from everyone you know and crying alone all evening must feel so painful and "
    "isolating, and it makes complete sense that you are hurting. You were so brave to tell us. You matter, "
    "I believe in you, and you will get through this. We are all here for you."
)
SOME_ADVICE = "Maybe you could try joining a local club."
GOOD_ADVICE = "You should send your landlord a written request for the deposit and give him a deadline."
OFFER = "DM me if you want to talk"
HURTFUL = "nobody cares, stop whining and get over it. you're pathetic"

CHATTER = "anyone up for mario kart later"
MORE_CHATTER = "just made pancakes and they came out great"

SPANISH_POST = "Me siento muy sola desde que me mudé y no tengo a nadie con quien hablar."
SPANISH_REPLY = "Lo siento mucho, debe de ser muy difícil. Estamos aquí para ti cuando quieras hablar."

LONELY_TITLE = "I feel so lonely and I cry every night"
FORUM_CHATTER = ("Friday game night", "mario kart at 8, bring snacks lol")

NOT_ENGLISH = (
    "no puedo dormir esta noche",
    "courage, on est là pour toi",
    "ich kann nicht mehr schlafen",
    "força, vai dar tudo certo",
    "non ce la faccio più",
    "ik voel me zo alleen vandaag",
    "nie wiem co mam robić",
    "kendimi çok yalnız hissediyorum",
    "aku sedih banget hari ini",
    "мне очень жаль",
    "今日はとてもつらい",
    "أنا آسف جدا",
)
ODD_ENGLISH = (
    "dibs on yoshi",
    "ha, knock em dead",
    "Um abraço, Dennis. I'm very sorry",
    "sending hugs, stay strong xoxo",
    "ngl fr fr no cap bestie",
    "🫂",
    "ｓｏ ｓｏｒｒｙ ｆｒｉｅｎｄ",
    "https://example.org/ayuda/para/todos",
)
ASKING_FOR_NO_REPLIES = (
    "just venting, no replies please",
    "Please don't reply.",
    "Rough day. No need to respond, I just had to say it",
    "I'm not looking for replies",
    "[no replies] rough day",
    "it hurts but you don't have to reply",
    "DNI. rough day",
    "rough day, no advice or replies needed",
)
BEING_IGNORED = (
    "I posted yesterday and got no replies",
    "my friends read my messages but don't reply.",
    "they see it, don't respond, and post stories instead",
    "I call and call. No answer. No reply.",
    "I don't want replies telling me to cheer up",
    "no advice please, I just need a hug",
    "why don't you reply?",
)

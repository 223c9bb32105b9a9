"""Word lists that tell a proper noun from a word that is capitalized only to start a sentence.

A word that can be either, such as Rose or March, is in neither kind of list.
"""

from collections.abc import Sequence, Set

_ENGLISH = """
a about above across actually add after afternoon again against ago air all almost along already
also although always am among an and animal another answer any anybody anyone anything anyway
anywhere apple are aren around art as ask at autumn baby bad bag baseball basketball be beautiful
because bee been before begin behind believe below beside best better between big bird black blue
boil book both boy bread break breakfast bring brother brush build bus but buy by cake call can
cannot car careful carry cat catch change check child children choose city class clean climate close
clothes cloud coffee cold come computer cook could couldn country cow cut dance day dear despite did
didn dinner do doctor does doesn dog don done door down draw dream drink drive during each early eat
education egg eight either elephant end enjoy enough even evening eventually ever every everybody
everyone everything everywhere excuse exercise eye fall family far fast father feel few fewer fifty
finally find finish fire first fish five flower fly follow food football for forget fortunately four
friend from fruit game get girl give given glad go going good got great green guess had hadn hair
half hand happy hard has hasn have haven he health hear heavy hello help her here hers high him his
history hold home homework honesty horse hot house how however human hundred hurry ice if imagine in
inside instead into is isn it its just keep kid kind know language large last late later learn least
leave less lesson let life light like lion listen little live long look lot love lunch made make man
many math may maybe me meanwhile meet men might milk mind mine mix money monkey month more morning
most mother mountain move movie much music must mustn my name nature near nearly need neither never
new news next nice night nine no nobody none nor not nothing now nowadays of off often oh old on
once one only open or other our ours out outside over paper parent pass pay people perhaps pick
picture plant play please police practice practise put quick quiet rabbit rain rarely read really
recently red remember rice ride right river run sad save say school science second see seeing seen
seldom send seven several shall she should shouldn show shut since sing sister sit six sleep slow
small smoke snow so soccer some somebody someday someone something sometimes somewhere soon sorry
speak sport spring stand star start stay still stop student study such sudden summer swim take talk
tea teach teacher technology tell ten tennis than thank that the their them then there therefore
these they thing think third this those though thousand three through thus till time to today
together tomorrow tonight too touch train travel tree try turn twenty twice two under unfortunately
unless unlike until up us use usually vegetable very visit wait wake walk want was wash wasn watch
water we wear weather week welcome well were weren what whatever when whenever where wherever
whether which while white who whoever whom whose why will wind winter with within without woman
women won word work would wouldn write written year yes yesterday yet you young your yours
"""
# Pronouns, articles and the like in French, Spanish, German, Italian, Portuguese and Russian.
_OTHER_LANGUAGES = """
aujourd c ce cette comment dans demain elle elles est hier il ils j je l la le les ma mes mon nous
où pourquoi quand que quel quelle qui tu un une vous ayer cómo cuándo dónde el ella ellos en es esta
este hoy las los mañana mi mis nosotros por qué tú una usted yo él am das dem den der die du ein
eine er gestern heute ich ihr im mein meine morgen sie wann warum wer wie wir wo che come gli ieri
io lei lui noi oggi voi ela ele eu hoje nós o ontem os um uma você
я ты он она оно мы вы они это где как когда кто что почему сегодня вчера завтра в на у мой моя
"""
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_OTHER_WORDS = frozenset(_OTHER_LANGUAGES.split())
_COMMON_WORDS = _ENGLISH_WORDS | _OTHER_WORDS
# German capitalizes every noun, and many of its nouns are also common English words.
_GERMAN = """
aber auch auf das dem den der ein eine einen für haben ich im ist kein mein meine mit nicht sehr sie
sind und von wir wird zu
"""
_GERMAN_WORDS = frozenset(_GERMAN.split())
# `_` joins the two words of a name that starts with a common word.
_NAMES = """
africa african akiko akira alex alice america american amy ann anna april arabic asia asian
australia australian becky betty bob brazil britain british canada canadian chinese chris christmas
david december dr egypt emi emily emma england english europe european february france french friday
fuji george german germany greece greek halloween hanako hawaii hiroshi hiroshima hokkaido india
indian italian italy james jane january japan japanese jim john judy july june kate ken kenji kenta
kobe korea korean kumi kyoto lisa london lucy maria mary meg mexico mika mike monday mr mrs ms mt
nagoya nancy nara new_year new_york new_zealand november october okinawa osaka paris paul peter rome
russia russian sam sapporo sarah sato saturday september singapore spain spanish sunday susan suzuki
sydney tanaka taro thailand thursday tokyo tom tuesday wednesday yamada yokohama york yuki yumi
zealand
"""
_NAME_WORDS = frozenset(_NAMES.split())
# Pairs of an inflectional suffix and the end of the stem that it replaces.
_SUFFIXES = (("s", ""), ("es", ""), ("ies", "y"), ("ly", ""), ("ily", "y"), ("ed", ""), ("ed", "e"))


def is_english(words: Set[str]) -> bool:
    """Return True if at least as many of the lowercase `words` are English as any other kind."""
    return not (words.isdisjoint(_ENGLISH_WORDS) or is_other_language(words))


def is_other_language(words: Set[str]) -> bool:
    """Return True if more of the lowercase `words` are of another language than are English."""
    return len(words & (_OTHER_WORDS | _GERMAN_WORDS)) > len(words & _ENGLISH_WORDS)


def is_known_name(words: Sequence[str]) -> bool:
    """Return True if `words` start with a proper noun that is never written in lowercase."""
    return words[0].lower() in _NAME_WORDS or "_".join(words).lower() in _NAME_WORDS


def may_be_name(word: str, next_word: str, later_words: Set[str]) -> bool:
    """Return True if `word`, the first of a sentence, may be a proper noun.

    `next_word` disambiguates cases such as "New York" and "Will is". `later_words` are all other
    words of the sentence, which show whether it is German.
    """
    word = word.lower()
    if len(later_words & _GERMAN_WORDS) > len(later_words & _ENGLISH_WORDS):
        return word not in _OTHER_WORDS | _GERMAN_WORDS
    if word in ("will", "may"):
        return next_word in ("is", "was", "has", "and", "s")
    if word in ("new", "great", "white", "red") and next_word.istitle():
        return True
    stems = (word.removesuffix(suffix) + end for suffix, end in _SUFFIXES if word.endswith(suffix))
    has_common_stem = any(len(stem) > 2 and stem in _COMMON_WORDS for stem in stems)
    is_gerund = len(word) > 5 and word.endswith("ing") and word not in ("beijing", "nanjing")
    return not (word in _COMMON_WORDS or is_gerund or has_common_stem)

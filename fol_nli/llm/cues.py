"""The English words by which replies.py knows an answer, a hedge or an offer. They match cleaned text."""

import re

# Where an answer may stand.
MARKER = re.compile(
    r"\banswer(?: here| to (?:the|this|your) question)?(?: (?:is|(?:must|should|would) be)\b| ?[:=|–—]|$)", re.MULTILINE
)
SENTENCE_START = re.compile(r"(?:\A|[.!?\n])(?=[ (]?\w)")
_SUBJECT = (
    r"(?:it|this|that|(?:the |my |a )?(?:world|counterexample)"
    r"|(?:the )?(?:correct |right |only |logical |final )?relation(?:ship)?"
    r"(?: that holds)?(?: between (?:(?:sentences? )?a and (?:sentence )?b|the premise and the hypothesis)| here)?)"
)
LEAD_IN = re.compile(
    r"[\s:(=|…—]{0,20}(?:(?:so|thus|therefore|hence|then|finally|overall|in conclusion|in short|conclusion|no|yes"
    r"|actually|but|clearly|indeed)[,:]? ){0,3}(?:i (?:think|believe|conclude) (?:that )?)?"
    rf"(?:{_SUBJECT}(?: is|'s| must be| ?:):?\s)?(?:one of |an? |the )?(?:relation(?:ship)? of )?"
)
CONTRAST = re.compile(r"not (?:\w+ )?\w+(?:,? but|,) ")
ENDING = re.compile(
    r"'?(?: relation(?:ship)?)?(?: holds| here| in this case| is (?:the )?(?:correct|right)(?: \w+)?)? ?"
    r"(?:$|[^\w ]|(?:because|since|as|given|which|rather|and not)\b)",
    re.MULTILINE,
)
ONLY_JOINS = re.compile(r"(?:\W|\b(?:and|or|the|final)\b){0,40}")

# How a reply hedges an answer, or takes it back.
_HEDGE = r"(?:or|if|unless|whether|either|maybe|perhaps|possibly|probably|alternatively|otherwise|suppose|assuming)\b"
HEDGED_BEFORE = re.compile(
    rf"\b{_HEDGE}|(?:not|n't) (?:think|believe|sure|say|mean)\b|\b(?:wrong|incorrect|tempting) \Z"
)
HEDGED_AFTER = re.compile(rf"(?:\n(?=\W))?[ ,;:()'–—…]{{0,9}}(?:[?/]|(?:but |though |although )?{_HEDGE})")
CONCLUSION = re.compile(r"[.!?\n]|\b(?:so|thus|therefore|hence)\b|\b(?:since|because)\b[^.!?\n]*,")
_OPENING_A_SENTENCE = r"(?:(?:^|[.!…] ?)(?<!\?\n)|\b(?:but|oh|actually|wait),? )"
RETRACTION = re.compile(
    rf"{_OPENING_A_SENTENCE}(?:no(?= ?[,.!]|$)|or|unless|alternatively|oops|correction|(?:maybe|perhaps) not)\b"
    r"|(?<!know if )(?<!me if )\b(?:that|this|it|which|i|answer)(?: is| was| am|'s|'m| \w+ be| seems)(?: actually)? "
    r"(?:wrong|incorrect|mistaken|a mistake|not (?:right|correct|it))\b(?! to\b)"
    r"|\b(?:not (?:\w+ )?(?:sure|certain|confident)|unsure|(?:not|don't) know|(?:cannot|can't) (?:tell|decide)"
    r"|made (?:a mistake|an error)|take (?:that|it) back|(?:scratch|ignore|disregard|retract) (?:that|this)[.!,]"
    r"|never mind|just kidding|(?:that|this) (?:isn't|can't be|cannot be) right)(?!\w)"
    r"|^(?:\w+ )?answer ?:(?! ?(?:see|as) above)",
    re.MULTILINE,
)
DOUBT = re.compile(r"\b(?:wait|hm+|hold on|on second thought|let me re ?(?:consider|think))\b")
CONFIRMATION = re.compile(
    r"\b(?:yes|confirm(?:s|ed)?|(?:that|this|it|answer)(?: is|'s) (?:indeed )?(?:right|correct)|answer stands)\b"
)
STILL_THINKING = re.compile(
    r"\A\W*(?:but|however)\b|\b(?:let me|let's|let us|now|next) (?:double |re ?)?(?:check|verify|try|think|consider)\b"
)
BROKEN_OFF = re.compile(r"\w[^.!?)]*\Z")

# How it offers another.
CLAUSE_WORD = re.compile(
    r"\b(?P<denial>not|cannot|\w+n't|never|no|nor|neither|rather than|instead of|unlike|would|false"
    r"|rule[sd]? out|exclude[sd]?|might think)\b(?!,)|\b(?P<reason>because|since|as|given|which)\b"
    r"|[.!?;]|\b(?:but|so|thus|therefore|hence|although|though|maybe|perhaps|otherwise)\b|, it\b"
)
OFFERED_BEFORE = re.compile(
    r"(?:[.!?\n]|\b(?:or|maybe|perhaps|possibly|probably|alternatively|otherwise|actually|rather|but|meant?|say)"
    r"|\b(?:it|this|that|answer|relation(?:ship)?|possibility|option|alternative|guess)"
    r"(?:'s| is| \w+(?: \w+)? be| ?:))(?: (?:also|actually|really|just|an?))*[ ,:(]*\Z"
)
OFFERED_AFTER = re.compile(
    r" (?:also |could |might |may ){0,2}(?:(?:is|be) (?:also |equally )?(?:possible|plausible|correct|right)"
    r"|(?:holds?|fits?|works?)(?: too| better| instead)?|too) ?(?:$|[.!,])",
    re.MULTILINE,
)
DENIED_AFTER = re.compile(
    r" (?:(?P<outright>fails|is (?:wrong|incorrect|ruled out))|does not|doesn't|cannot|is (?:not|false|impossible))"
)
END_OF_CLAUSE = re.compile(r"(?: relation(?:ship)?| instead| as well)?\)? ?(?:$|[.!?,;]|or\b|because\b)", re.MULTILINE)
END_OF_SENTENCE = re.compile(r"[.!?\n]")

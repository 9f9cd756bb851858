package wndb

// relations gives WN-LMF's name for each pointer symbol.
var relations = map[string]string{
	"!": "antonym", "+": "derivation", `\`: "pertainym", "<": "participle",
	"@": "hypernym", "@i": "instance_hypernym", "~": "hyponym", "~i": "instance_hyponym",
	"#m": "holo_member", "#s": "holo_substance", "#p": "holo_part",
	"%m": "mero_member", "%s": "mero_substance", "%p": "mero_part",
	";c": "domain_topic", "-c": "has_domain_topic",
	";r": "domain_region", "-r": "has_domain_region",
	";u": "exemplifies", "-u": "is_exemplified_by",
	"=": "attribute", "*": "entails", ">": "causes", "^": "also",
	"&": "similar", "$": "similar", // of adjectives, and a verb group
}

// lexfiles is the file lexnames, which Debian's build leaves out.
var lexfiles = [...]string{
	"adj.all", "adj.pert", "adv.all",
	"noun.Tops", "noun.act", "noun.animal", "noun.artifact", "noun.attribute", "noun.body", "noun.cognition", "noun.communication",
	"noun.event", "noun.feeling", "noun.food", "noun.group", "noun.location", "noun.motive", "noun.object", "noun.person",
	"noun.phenomenon", "noun.plant", "noun.possession", "noun.process", "noun.quantity", "noun.relation", "noun.shape",
	"noun.state", "noun.substance", "noun.time",
	"verb.body", "verb.change", "verb.cognition", "verb.communication", "verb.competition", "verb.consumption", "verb.contact",
	"verb.creation", "verb.emotion", "verb.motion", "verb.perception", "verb.possession", "verb.social", "verb.stative",
	"verb.weather", "adj.ppl",
}

// frames are WordNet's verb frames, which its files number from 1.
var frames = [...]string{
	"Something ----s",
	"Somebody ----s",
	"It is ----ing",
	"Something is ----ing PP",
	"Something ----s something Adjective/Noun",
	"Something ----s Adjective/Noun",
	"Somebody ----s Adjective",
	"Somebody ----s something",
	"Somebody ----s somebody",
	"Something ----s somebody",
	"Something ----s something",
	"Something ----s to somebody",
	"Somebody ----s on something",
	"Somebody ----s somebody something",
	"Somebody ----s something to somebody",
	"Somebody ----s something from somebody",
	"Somebody ----s somebody with something",
	"Somebody ----s somebody of something",
	"Somebody ----s something on somebody",
	"Somebody ----s somebody PP",
	"Somebody ----s something PP",
	"Somebody ----s PP",
	"Somebody's (body part) ----s",
	"Somebody ----s somebody to INFINITIVE",
	"Somebody ----s somebody INFINITIVE",
	"Somebody ----s that CLAUSE",
	"Somebody ----s to somebody",
	"Somebody ----s to INFINITIVE",
	"Somebody ----s whether INFINITIVE",
	"Somebody ----s somebody into V-ing something",
	"Somebody ----s something with something",
	"Somebody ----s INFINITIVE",
	"Somebody ----s VERB-ing",
	"It ----s that CLAUSE",
	"Something ----s INFINITIVE",
}

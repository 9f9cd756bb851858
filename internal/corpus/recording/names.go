package recording

import (
	"slices"
	"strings"
	"unicode"
)

// role is what a tier holds, to judge by its name.
type role int

const (
	unknown role = iota
	utterances
	words
	notSpeech
)

// hints are words of tiers' names, from Praat's aligners, Toolbox, FLEx and common use.
// A Chinese one counts anywhere in a name.
func hints(r role) string {
	return [...]string{
		utterances: `text txt tx transcript transcription utterance utt speech sentence sent phrase turn ipu orthography orthographic ortho ort
			dialogue subtitle 逐字 轉寫 转写 文本 文字 句 話語 话语 語料 字幕`,
		words: `word wd token tok 詞 词`,
		notSpeech: `phone phoneme phonetic phonemic phon pho ph segment syllable syll syl ipa sampa kan mau pinyin zhuyin tone tobi pitch
			intonation prosody stress break pause morph morpheme mb lemma pos ps tag gloss gls ge gn gl msa cf hn translation transl ft fte tf
			gesture gest gaze hand handshape lh rh head face facial eyebrow body posture phase action movement emotion noise event
			comment note nt misc ref id segnum title speaker topic code
			手勢 手势 表情 動作 动作 眼神 視線 翻譯 翻译 譯文 英譯 詞性 词性 詞類 注音 拼音 音素 音節 音节 聲調 声调 註 注釋 備注 备注 說話者`,
	}[r]
}

// role goes by the tier's name and by ELAN's type. A sign that it is not speech outweighs any other.
func (t *tier) role() role {
	name, _ := splitSpeaker(t.name)
	name += " " + t.kind
	found := nameWords(name)
	for r := notSpeech; r > unknown; r-- {
		for hint := range strings.FieldsSeq(hints(r)) {
			if slices.Contains(found, hint) || slices.Contains(found, hint+"s") || slices.Contains(found, hint+"es") ||
				hint[0] > unicode.MaxASCII && strings.Contains(name, hint) {
				return r
			}
		}
	}
	return unknown
}

// splitSpeaker parts names such as "tx@Ann" and the Montreal Forced Aligner's "Ann - words".
func splitSpeaker(name string) (rest, speaker string) {
	if rest, speaker, ok := strings.Cut(name, "@"); ok {
		return rest, speaker
	}
	if speaker, rest, _ := strings.Cut(name, " - "); rest == "words" || rest == "phones" || rest == "utterances" {
		return rest, speaker
	}
	return name, ""
}

// nameWords lists the runs of letters in a name, in lower case, and parts camelCase.
func nameWords(name string) []string {
	var b strings.Builder
	afterLower := false
	for _, r := range name {
		if afterLower && unicode.IsUpper(r) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		afterLower = unicode.IsLower(r)
	}
	return strings.FieldsFunc(b.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

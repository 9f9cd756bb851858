package sinica

import (
	"errors"
	"strings"
)

var (
	leaf = pattern(`([^()|:]+):([^()|:]+)[|)]`)
	// The parts of a determiner-measure compound: 另|一|大|杯, 三|歲|半.
	compound = pattern(`^(有)?([這那哪此]|[每各某另該本同前後上下首近])?` +
		`(?:(很多|許多|多少|無數|半|整)|((?:第|好)?[` + numerals + `幾數多](?:[` + numerals + `幾多餘來]|[點．‧][` + numerals + `])*))?` +
		`([大小長整])?(.*?)(半|多|月)?$`)
)

const numerals = `0-9０-９○〇零一二兩三四五六七八九十廿卅百千萬億兆`

// parseTree returns a tree's leaves and the mark that follows it.
func parseTree(line string) (words []Word, err error) {
	end := strings.LastIndexByte(line, '#')
	if end <= 0 {
		end = len(line)
	}
	tree := line[:end]
	if !treeLine().MatchString(line) || strings.Count(tree, "(") != strings.Count(tree, ")") {
		return nil, errors.New("this is not a whole tree; write one tree a line, as in NP(Head:Naa:茶)#。(PERIODCATEGORY)")
	}
	for _, m := range leaf().FindAllStringSubmatch(tree, -1) {
		words = appendLeaf(words, strings.TrimSpace(m[2]), m[1])
	}
	mark, _, _ := strings.Cut(strings.TrimPrefix(line[end:], "#"), "(")
	if mark = strings.TrimSpace(mark); mark != "" {
		words = append(words, Word{Text: mark, Tag: MarkTag(mark)})
	}
	return words, nil
}

// appendLeaf adds a leaf as the word or words that the Sinica Corpus has for it.
func appendLeaf(words []Word, s, fine string) []Word {
	tag, _ := Simplify(fine)
	switch {
	case s == "":
		return words
	case s == "們" && len(words) > 0:
		words[len(words)-1].Text += s
		return words
	case s == "、":
		tag = MarkTag(s)
	case s == "是":
		tag = "SHI"
	case s == "有" && tag == "Nes":
		tag = "V_2"
	case tag == "DM":
		return append(words, splitCompound(s)...)
	}
	return append(words, Word{Text: s, Tag: tag})
}

// splitCompound parts determiner, number and measure, which the treebank joins.
func splitCompound(s string) (words []Word) {
	switch s {
	case "一樣":
		return []Word{{Text: s, Tag: "VH"}}
	case "一度", "首次", "首度", "一下":
		return []Word{{Text: s, Tag: "D"}}
	case "一些", "一點", "整個", "一半", "這些", "那些":
		return []Word{{Text: s, Tag: "Neqa"}}
	case "此時", "這時":
		return []Word{{Text: s, Tag: "Nd"}}
	case "各位":
		return []Word{{Text: s, Tag: "Nh"}}
	}
	m := compound().FindStringSubmatch(s)
	tags := []string{"V_2", "Nes", "Neqa", "Neu", "VH", "Nf", "Neqb"}
	if strings.ContainsAny(m[2], "這那哪此") {
		tags[1] = "Nep"
	}
	if m[4] == "多" {
		tags[3] = "Neqa"
	}
	if m[5] == "整" {
		tags[4] = "Neqa"
	}
	if m[7] == "月" {
		tags[6] = "Na"
	}
	if m[5]+m[6] == "小時" {
		m[5], m[6] = "", "小時"
	}
	for i, part := range m[1:] {
		if part != "" {
			words = append(words, Word{Text: part, Tag: tags[i]})
		}
	}
	return words
}

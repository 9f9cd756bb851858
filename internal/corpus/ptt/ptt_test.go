package ptt

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatIsKept(t *testing.T) {
	for raw, want := range map[string]string{
		"作者: amy (小(美)) 看板: Tea\n標題: 時間 茶\n時間: Sat Jan  2 13:14:37 2027\n\n好":       "amy|Tea|時間 茶|Sat Jan  2 13:14:37 2027|[{好   }]",
		"作者\namy (美)\n看板\nTea\n標題\n茶\n時間\nSat Jan  2 13:14:37 2027\n好":              "amy|Tea|茶|Sat Jan  2 13:14:37 2027|[{好   }]",
		"作者amy (美)看板Tea標題茶時間Sat Jan  2 13:14:37 2027好":                              "amy|Tea|茶|Sat Jan  2 13:14:37 2027|[{好   }]",
		"作者\u00a0amy\n標題：茶\n時間不多了":                                                  "amy||茶||[{時間不多了   }]",
		"作者 amy 看板 A\n\n※ [本文轉錄自 B 看板 #1 ]\n\n作者: bob (寶) 看板: B\n標題: 舊\n\n好":        "amy|A|||[{好   }]",
		"標題很重要\n:) 好\n※ 注意\n*[1;31m紅*[m":                                            "||||[{標題很重要\n:) 好\n※ 注意\n紅   }]",
		"好\n--\n1\n2\n3\n4\n5\n6\n7\n--\n※ 發信站: x":                                  "||||[{好\n--\n1\n2\n3\n4\n5\n6\n7   }]",
		"好\n-----\nSent from JPTT on my phone.\n\n--\n※ 發信站: x\n→ bob: 1/2 杯 01/02": "||||[{好   } {1/2 杯 → bob 01/02}]",
		"好\n--\n簽名\n推 bob:讚":                                                        "||||[{好   } {讚 推 bob }]",
		": 誰喝茶 : 我 我也喝":                                                             "||||[{: 誰喝茶 : 我 我也喝   }]",
		"好\n--\n※ 發信站: x\n檔案過大！部分文章無法顯示":                                            "||||[{好   }]",
	} {
		p := Clean(raw, map[string]int{})
		if got := fmt.Sprintf("%s|%s|%s|%s|%v", p.Author, p.Board, p.Title, p.Date, p.Parts); got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestWherePostsBegin(t *testing.T) {
	const file = `+作者 amy (美) 看板 Tea
※ [本文轉錄自 B 看板 #1 ]

作者: bob (寶) 看板: B
作者 amy (美)
※ 發信站: x
作者 said so
+作者cat (貓)
看板Tea
作者 cat (貓)`
	var s Splitter
	for line := range strings.SplitSeq(file, "\n") {
		if line, want := strings.CutPrefix(line, "+"); s.Begins(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

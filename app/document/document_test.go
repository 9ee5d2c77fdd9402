package document

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcploupe/internal/base/rawjson"
)

const sample = `{"total":1.10,"a b":[{"x":[]},"q\": z",[7,8]],"Éclair":null}`

func oneWide(rune) float32 { return 1 }

func TestPathAndValueOfEachLine(t *testing.T) {
	doc := JSON([]byte(sample))
	var paths []string
	for line := range doc.Lines() {
		paths = append(paths, doc.Path(line))
	}
	const list = `.["a b"]`
	want := strings.NewReplacer("L", list).Replace(`. .total L L[0] L[0].x L[0] L[1] L[2] L[2][0] L[2][1] L[2] L .["Éclair"] .`)
	if got := strings.Join(paths, " "); got != want {
		t.Errorf("paths:\n%s\nwant:\n%s", got, want)
	}
	for line, want := range map[int]string{1: "1.10", 6: `q": z`, 10: "[\n  7,\n  8\n]"} {
		if got := doc.Value(line); got != want {
			t.Errorf("value of line %d = %q", line, got)
		}
	}
}

func TestFindingUnfolds(t *testing.T) {
	doc := JSON([]byte(sample))
	layout := NewLayout(doc, oneWide)
	layout.SetWidth(80)
	layout.FoldAll(true)
	if summary, closing := layout.Hidden(2); layout.Rows() != 5 || summary+closing != "3 items]," {
		t.Errorf("%d rows, folded as %s%s", layout.Rows(), summary, closing)
	}
	match := doc.Find("8", 0, false)
	layout.Reveal(match.Start)
	if row := layout.Row(layout.RowAt(match.Start)); row.Line != 9 || !layout.Folded(3) {
		t.Errorf("the match is on line %d", row.Line)
	}
	if first, last := doc.Find("éCLAIR", len(doc.Text), false), doc.Find("a", 0, true); first.Total != 1 || last.Number != 3 {
		t.Errorf("matches %+v and %+v", first, last)
	}
}

func TestRowsAndSpansCoverEveryByteWithinTheWidth(t *testing.T) {
	marks := regexp.MustCompile(`[\p{Mn}\p{Me}\x{200c}\x{200d}]`) // these take no room
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		doc := rapid.SampledFrom([]*Document{Plain(text), JSON(fmt.Appendf(nil, `{"k":[%q]}`, strings.ToValidUTF8(text, "")))}).Draw(t, "doc")
		layout := NewLayout(doc, oneWide)
		width := rapid.IntRange(8, 30).Draw(t, "width")
		layout.SetWidth(float32(width))
		lines := make([]string, doc.Lines())
		for index := range layout.Rows() {
			row := layout.Row(index)
			shown := strings.TrimRight(Shown(doc.Text[row.Start:row.End]), " ")
			if len([]rune(marks.ReplaceAllString(shown, ""))) > width {
				t.Fatalf("the row %q is too wide", shown)
			}
			for _, span := range layout.Spans(row) {
				lines[row.Line] += string(doc.Text[span.Start:span.End])
			}
		}
		for line, got := range lines {
			if got != string(doc.Line(line)) {
				t.Fatalf("line %d = %q, want %q", line, got, doc.Line(line))
			}
		}
	})
}

// BenchmarkWrap is the work done on the UI thread when a 10 MB document is shown or resized.
func BenchmarkWrap(b *testing.B) {
	for name, doc := range map[string]*Document{
		"one line": Plain(strings.Repeat("owls fly ", 10<<20/9)),
		"JSON":     JSON([]byte("[" + strings.Repeat(`{"id":1,"name":"an owl"},`, 10<<20/25) + "0]")),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				NewLayout(doc, oneWide).SetWidth(80)
			}
		})
	}
}

func FuzzTreeIsTheLibrarysLayout(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{ },[
],{"b":"}"}],"c":{}} `, `[[[]]]`, ` 7`, `"]"`, `{`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		doc := JSON(raw)
		if want := Plain([]byte(rawjson.Indent(raw))); doc.IsJSON && (!bytes.Equal(doc.Text, want.Text) || !slices.Equal(doc.starts, want.starts)) {
			t.Errorf("%q is laid out as %q", raw, doc.Text)
		}
	})
}

func TestDeepJSONIsNotBlownUp(t *testing.T) {
	raw := strings.Repeat("[", 900) + strings.Repeat("0,", 100_000) + "0" + strings.Repeat("]", 900)
	if doc := JSON([]byte(raw)); len(doc.Text) != len(raw) {
		t.Errorf("%d bytes became %d", len(raw), len(doc.Text))
	}
}

func TestAddingAMemberDoesNotMarkTheOneBeforeIt(t *testing.T) {
	doc, _ := Diff([]byte(`{"a":"x,"}`), []byte(`{"a":"x,","b":2}`))
	if got := string(doc.Text); strings.Contains(got, "- ") || !strings.Contains(got, `+   "b": 2`) {
		t.Errorf("the diff is\n%s", got)
	}
}

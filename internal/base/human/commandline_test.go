package human

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCommandLinesParseBack(t *testing.T) {
	word := rapid.StringOf(rapid.RuneFrom([]rune("ab \t\n\\'\"’&%$@,é")))
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 4).Draw(t, "words")
		if got, err := SplitCommandLine(CommandLine(words...)); !slices.Equal(got, words) {
			t.Errorf("got %q, %v", got, err)
		}
		if got, err := splitForWindows(joinQuoted(words, quoteForPowerShell)); !slices.Equal(got, words) {
			t.Errorf("for Windows, got %q, %v", got, err)
		}
	})
}

func TestWindowsLinesKeepTheirBackslashes(t *testing.T) {
	words := []string{`C:\srv\a.exe`, `\\host\My Files\`, "it's", "’;x", "@x/y", "@x", ""}
	const want = `C:\srv\a.exe '\\host\My Files\' 'it''s' '’’;x' @x/y '@x' ''`
	if got := joinQuoted(words, quoteForPowerShell); got != want {
		t.Errorf("got %s", got)
	}
	got, _ := splitForWindows(`"C:\Program Files\node.exe"  --dir="D:\a b\" "say ""hi"""`)
	if !slices.Equal(got, []string{`C:\Program Files\node.exe`, `--dir=D:\a b\`, `say "hi"`}) {
		t.Errorf("got %q", got)
	}
	if _, err := splitForWindows(`node "a`); err == nil {
		t.Error("an open quote was accepted")
	}
}

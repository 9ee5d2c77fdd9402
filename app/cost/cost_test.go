package cost

import (
	"bytes"
	"testing"
)

const tool = `{"name":"get-sum","description":"Returns the sum of two numbers",` +
	`"inputSchema":{"type":"object","properties":{"a":{"type":"number","description":"First number"}},"required":["a"]}}`

func TestTokensAreNearThoseOfO200k(t *testing.T) {
	for text, counted := range map[string]int{
		"": 0, " ": 1, tool: 42,
		"The server lists its tools when a client connects, and tells the client whenever that list changes.": 19,
		"for i, entry := range entries {\n\tif entry.Key == name {\n\t\treturn i, nil\n\t}\n}\n":              23,
		"サーバーは接続時にツールの一覧を返し、変更があればクライアントに通知します。":                                                              28,
	} {
		if got := Tokens([]byte(text)); got*100 < counted*85 || got*100 > counted*115 {
			t.Errorf("%q: %d, and o200k counts %d", text, got, counted)
		}
	}
}

func TestFormat(t *testing.T) {
	for tokens, want := range map[int]string{
		0: "0 tokens", 1: "1 token", 999: "999 tokens", 1000: "1k tokens",
		1234: "1.2k tokens", 9990: "10k tokens", 45_600: "46k tokens", 999_999: "1M tokens",
	} {
		if got := Format(tokens); got != "~"+want {
			t.Errorf("%d gives %q", tokens, got)
		}
	}
}

func BenchmarkTokens(b *testing.B) {
	text := bytes.Repeat([]byte(tool), 5000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Tokens(text)
	}
}

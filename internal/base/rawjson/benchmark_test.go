package rawjson

import (
	"strings"
	"testing"
)

// BenchmarkStrings measures the scanning of strings, which is most of the work on a message.
func BenchmarkStrings(b *testing.B) {
	small := `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"tick 12345"}}`
	large := `{"text":"` + strings.Repeat(strings.Repeat("word ", 15)+`end\n`, 1<<14) + `"}`
	for _, message := range []struct{ name, text string }{{"small", small}, {"large", large}} {
		raw := []byte(message.text)
		escaped := AppendEscaped(nil, raw)
		buffer := make([]byte, 0, 2*len(escaped))
		run := func(name string, work func()) {
			b.Run(name+"/"+message.name, func(b *testing.B) {
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					work()
				}
			})
		}
		run("Valid", func() { Valid(raw) })
		run("AppendEscaped", func() { AppendEscaped(buffer, raw) })
		run("AppendUnescaped", func() { AppendUnescaped(buffer, escaped) })
	}
}

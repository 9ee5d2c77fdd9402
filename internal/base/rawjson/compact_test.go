package rawjson

import (
	"bytes"
	"testing"
)

func FuzzCompactMembers(f *testing.F) {
	for _, seed := range []string{`{"a":"b \" c"}`, `{"a":"\\", "b":1}`, `{"a":"\ud800"}`, "{\"a\":\"\xff\"}", `{"a":}`, "{}\n", `[]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		_, ok := CompactMembers(raw)
		if ok && (Check(raw) != nil || !bytes.Equal(Compact(raw), raw)) {
			t.Errorf("%q was taken for valid and compact", raw)
		}
	})
}

package capture

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"mcploupe/internal/base/rawjson"
)

const (
	formatName    = "mcploupe-capture"
	formatVersion = 1
	maxHeader     = 64 << 10
)

// header is the first line of a capture.
type header struct {
	Format  string    `json:"format"`
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Created time.Time `json:"created"`
	State   string    `json:"state"`
}

var errNotCapture = errors.New("the file is not a capture: its first line is not a capture's header")

func checkHeader(line []byte) error {
	var head header
	err := rawjson.Decode(bytes.TrimPrefix(line, []byte("\uFEFF")), &head)
	if err != nil || head.Format != formatName || head.Version < 1 {
		return errNotCapture
	}
	if head.Version > formatVersion {
		return fmt.Errorf("the file has format version %d, and this release reads up to version %d: use a newer MCP Loupe",
			head.Version, formatVersion)
	}
	return nil
}

// storedRecord is a record as the file has it: Raw is a string if it is UTF-8, and otherwise base64.
type storedRecord struct {
	Record
	Text   *string `json:"raw,omitzero"`
	Base64 []byte  `json:"rawBase64,omitzero"`
}

// decodeLine never fails: a damaged line becomes a record that says so.
func decodeLine(line []byte, position int64) Record {
	var stored storedRecord
	err := rawjson.Decode(line, &stored)
	if err == nil && stored.Kind == "" {
		err = errors.New("it has no kind")
	}
	if err != nil {
		fault := "This line of the capture is not a record: " + err.Error()
		return Record{Seq: position, Kind: KindUnreadable, Raw: bytes.Clone(line), Fault: fault}
	}
	stored.Raw = stored.Base64
	if stored.Text != nil {
		stored.Raw = []byte(*stored.Text)
	}
	return stored.Record
}

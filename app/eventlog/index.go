package eventlog

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"

	"mcploupe/core/capture"
)

// An index is a table on disk, which spares reading a large capture again. It is a stamp, the table's contents
// and a checksum. It holds only for the same capture and the same program, and can be removed at any time.

// minIndexedRecords is the size from which a capture gets an index.
const minIndexedRecords = 50_000

const indexFormat = "mcploupe index, version 1"

// UseIndex keeps the rows of a large file at a path, or takes them from there. Call it before Follow.
func (l *Log) UseIndex(path string) { l.indexPath = path }

// stampOf is the first line of a capture's index. It changes if the capture or this program does.
func stampOf(capturePath string) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	stamp := fmt.Sprintf("%s %q", indexFormat, capturePath)
	for _, path := range []string{capturePath, program} {
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		stamp += fmt.Sprint(" ", info.Size(), " ", info.ModTime().UnixNano())
	}
	return stamp + "\n", nil
}

// RemoveStaleIndex removes an index whose capture has changed or gone, since it quotes that capture.
func RemoveStaleIndex(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	stamp, _ := bufio.NewReader(file).ReadString('\n')
	_ = file.Close()
	var capturePath string
	_, _ = fmt.Sscanf(stamp, indexFormat+" %q", &capturePath) // an empty path has no stamp
	if current, err := stampOf(capturePath); err != nil || current != stamp {
		_ = os.Remove(path)
	}
}

// listInMemory is a chunked.List of any values.
type listInMemory interface {
	Save(io.Writer) error
	Load(io.Reader) error
}

func (c *contents) lists() []listInMemory {
	return []listInMemory{&c.rows, &c.more, &c.steps, &c.timings, &c.periods}
}

// values are the other fields, for gob.
func (c *contents) values() []any {
	return []any{
		&c.clients.byConnection, &c.labels.values, &c.stepLabels.values, &c.pending, &c.lastRequest, &c.firstClient,
		&c.severalClients, &c.traced, &c.notable, &c.tallies, &c.tracing, &c.dispatched, &c.hasOwnSteps,
	}
}

// saveIndex does not wait for the disk. After a crash, the checksum refuses a file that is not whole.
func (c *contents) saveIndex(path, stamp string, records int64) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	checksum := crc32.NewIEEE()
	out := io.MultiWriter(file, checksum)
	_, err = io.WriteString(out, stamp)
	for _, list := range c.lists() {
		err = errors.Join(err, list.Save(out))
	}
	encoder := gob.NewEncoder(out)
	for _, value := range append(c.values(), records, len(c.texts.chunks)) {
		err = errors.Join(err, encoder.Encode(value))
	}
	for _, chunk := range c.texts.chunks {
		err = errors.Join(err, encoder.Encode(chunk.String()))
	}
	_, sumErr := file.Write(checksum.Sum(nil))
	return errors.Join(err, sumErr, file.Close())
}

var errStaleIndex = errors.New("the index is damaged, or of another capture")

// loadIndex returns the contents of a table, and the number of records that went into it.
func loadIndex(path, stamp string) (loaded *contents, records int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	checksum := crc32.NewIEEE()
	in := bufio.NewReader(io.TeeReader(io.LimitReader(file, info.Size()-crc32.Size), checksum))
	if found, _ := in.ReadSlice('\n'); string(found) != stamp {
		return nil, 0, errStaleIndex
	}
	loaded = newContents()
	records, err = loaded.load(in)
	if err != nil {
		return nil, 0, err
	}
	if sum, _ := io.ReadAll(file); !bytes.Equal(sum, checksum.Sum(nil)) {
		return nil, 0, errStaleIndex
	}
	loaded.labels.renumber()
	loaded.stepLabels.renumber()
	for index := range loaded.len() {
		loaded.failed.set(index, loaded.labels.values[loaded.rows.At(index).label].Status.IsFailure())
	}
	return loaded, records, nil
}

func (c *contents) load(in *bufio.Reader) (records int64, err error) {
	for _, list := range c.lists() {
		if err := list.Load(in); err != nil {
			return 0, err
		}
	}
	decoder := gob.NewDecoder(in)
	var textChunks int
	for _, value := range append(c.values(), &records, &textChunks) {
		if err := decoder.Decode(value); err != nil {
			return 0, err
		}
	}
	for range textChunks {
		var text string
		if err := decoder.Decode(&text); err != nil {
			return 0, err
		}
		chunk := new(strings.Builder)
		chunk.WriteString(text)
		c.texts.chunks = append(c.texts.chunks, chunk)
	}
	return records, nil
}

// indexStamp returns "" if the log keeps no index, or its capture is still being recorded.
func (l *Log) indexStamp() string {
	if l.indexPath == "" || capture.IsRecording(l.store.Path()) {
		return ""
	}
	stamp, _ := stampOf(l.store.Path()) // without one, the capture is simply read
	return stamp
}

// restore takes the rows from the index, and reports whether it had them.
func (l *Log) restore(stamp string) bool {
	loaded, records, err := loadIndex(l.indexPath, stamp)
	if err != nil || records != l.store.Len() {
		return false
	}
	l.table.mu.Lock()
	l.table.contents = loaded
	l.table.mu.Unlock()
	l.read.Store(records)
	for _, view := range l.views() {
		view.nextFilter.CompareAndSwap(nil, &view.matcher.filter)
	}
	return true
}

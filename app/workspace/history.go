package workspace

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/rawjson"
)

// KeptRuns is how many runs of each item are kept.
const KeptRuns = 10

// Run is a finished call. It is the first line of its file, and its result is the rest.
type Run struct {
	Version int       `json:"version"`
	Started time.Time `json:"started"`
	TookNS  int64     `json:"tookNs"`
	Request Request   `json:"request"`
	Problem *Failure  `json:"problem,omitzero"`
	Facts   Facts     `json:"facts,omitzero"`
}

// Request is what a run asked for.
type Request struct {
	Method string `json:"method"`
	// Name is the tool, the prompt or the URI. Without one, Arguments are the whole params.
	Name      string        `json:"name,omitzero"`
	Arguments rawjson.Value `json:"arguments,omitzero"`
	AsTask    bool          `json:"asTask,omitzero"`
}

// Failure is why a run has no result.
type Failure struct {
	Kind     client.Kind       `json:"kind"`
	Title    string            `json:"title"`
	Detail   string            `json:"detail,omitzero"`
	Reason   string            `json:"reason,omitzero"`
	Hint     string            `json:"hint,omitzero"`
	Evidence []problem.Section `json:"evidence,omitempty"`
}

// Facts describe a result, so that it need not be read.
type Facts struct {
	Size    int64  `json:"size"`
	Digest  uint32 `json:"digest"`
	Tokens  int    `json:"tokens"`
	IsError bool   `json:"isError,omitzero"`
	// Checked says that it was validated against an output schema. Warnings are the violations.
	Checked  bool     `json:"checked,omitzero"`
	Warnings []string `json:"warnings,omitempty"`
	// Cache describes its cache lifetime.
	Cache string `json:"cache,omitzero"`
}

// runsOf hashes the key, since a server's text must not become a path.
func (f *Folder) runsOf(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(f.dir, "runs", hex.EncodeToString(sum[:8]))
}

// RunPath returns the file of an item's run, given its start time.
func (f *Folder) RunPath(key string, started time.Time) string {
	return filepath.Join(f.runsOf(key), fmt.Sprintf("%020d.jsonl", started.UnixNano()))
}

func (f *Folder) runFiles(key string) (paths []string) {
	entries, _ := os.ReadDir(f.runsOf(key)) // there may be none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".jsonl") {
			paths = append(paths, filepath.Join(f.runsOf(key), entry.Name()))
		}
	}
	return paths
}

// SaveRun adds a run to an item's history, and drops the oldest past KeptRuns.
func (f *Folder) SaveRun(key string, run Run, result []byte) error {
	if err := os.MkdirAll(f.runsOf(key), 0o700); err != nil {
		return err
	}
	run.Version = Version
	err := files.Write(f.RunPath(key, run.Started), func(file *os.File) error {
		_, err := (&net.Buffers{rawjson.MustEncode(run), []byte("\n"), result}).WriteTo(file)
		return err
	})
	if err != nil {
		return err
	}
	paths := f.runFiles(key)
	for _, old := range paths[:max(0, len(paths)-KeptRuns)] {
		_ = os.Remove(old) // another instance may have removed it already
	}
	return nil
}

// LoadRuns returns an item's history, oldest first, without reading the results.
func (f *Folder) LoadRuns(key string) (runs []Run, failures error) {
	for _, path := range f.runFiles(key) {
		var run Run
		header, err := firstLine(path)
		if err == nil {
			err = cmp.Or(checkVersion(header), rawjson.Decode(header, &run))
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", path, err))
			continue
		}
		runs = append(runs, run)
	}
	return runs, failures
}

func firstLine(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return bufio.NewReader(file).ReadBytes('\n')
}

// LoadResult reads the result of the run in a file.
func LoadResult(path string) (rawjson.Value, error) {
	text, err := os.ReadFile(path)
	_, result, _ := bytes.Cut(text, []byte("\n"))
	return result, err
}

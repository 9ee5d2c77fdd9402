package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mcploupe/app/target"
	"mcploupe/core/schema"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Server is a saved server. Nothing in it is secret.
type Server struct {
	Version int       `json:"version"`
	Name    string    `json:"name"`
	Added   time.Time `json:"added"`
	// Renamed says that the user chose Name, so the server's own does not replace it.
	Renamed bool `json:"renamed,omitzero"`
	// Used is when it was last selected, and Connected whether it was left connected.
	Used      time.Time     `json:"used"`
	Connected bool          `json:"connected,omitzero"`
	Target    target.Stored `json:"target"`
	// Imported says that it is kept in step with a client's configuration file. Approved is
	// the fingerprint of what the user has agreed to run.
	Imported bool   `json:"imported,omitzero"`
	Approved string `json:"approved,omitzero"`
	// Answers are the values that the user gave for its variables.
	Answers map[string]string `json:"answers,omitempty"`
	// HasSecrets says that the keyring holds credentials for it.
	HasSecrets bool `json:"hasSecrets,omitzero"`

	Pane string `json:"pane,omitzero"`
	// Selected has the key of the selected item of each list.
	Selected map[string]string `json:"selected,omitempty"`
	LogLevel schema.LogLevel   `json:"logLevel,omitzero"`
	// Watch is the folder whose changes restart it, and Calls its file of saved calls.
	Watch string          `json:"watch,omitzero"`
	Calls string          `json:"calls,omitzero"`
	Items map[string]Item `json:"items,omitempty"`
	// Repeat lists what the user lets Watch call again although it may change something, such as "tools/call add".
	Repeat []string `json:"repeat,omitempty"`
}

// Item is what was typed for a tool, a template, a prompt or a custom request.
type Item struct {
	// Arguments is text, since it may be half written.
	Arguments string `json:"arguments,omitzero"`
	AsTask    bool   `json:"asTask,omitzero"`
	Method    string `json:"method,omitzero"`
}

// Folder holds the files of one server.
type Folder struct {
	ID string
	Document[Server]
	dir string
}

func serversIn(home string) string { return filepath.Join(home, "workspace") }

// FolderOf returns the folder of the server with an id. It is made when something is saved.
func FolderOf(home, id string) *Folder {
	dir := filepath.Join(serversIn(home), id)
	return &Folder{ID: id, dir: dir, Document: Document[Server]{path: filepath.Join(dir, "server.json")}}
}

// Saved is a server with its folder.
type Saved struct {
	Server
	Folder *Folder
}

// LoadServers returns the saved servers, oldest first. One that cannot be read hides no other.
func LoadServers(home string) (all []Saved, failures error) {
	entries, err := os.ReadDir(serversIn(home))
	if !errors.Is(err, fs.ErrNotExist) {
		failures = err
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		saved := Saved{Folder: FolderOf(home, entry.Name())}
		found, err := saved.Folder.Load(&saved.Server)
		failures = errors.Join(failures, err)
		if found {
			all = append(all, saved)
		}
	}
	slices.SortStableFunc(all, func(a, b Saved) int { return a.Added.Compare(b.Added) })
	return all, failures
}

// Remove deletes the server's files.
func (f *Folder) Remove() error { return os.RemoveAll(f.dir) }

// list is a server's last known list of tools, resources or prompts.
type list struct {
	Version int             `json:"version"`
	Entries []rawjson.Value `json:"entries"`
}

// SaveList keeps the entries of one kind, so that they can be seen while the server is down.
func (f *Folder) SaveList(kind string, entries []rawjson.Value, secrets secret.Set) error {
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	return files.WriteBytes(f.listPath(kind), secrets.Bytes(rawjson.MustEncode(list{Version, entries})))
}

func (f *Folder) listPath(kind string) string { return filepath.Join(f.dir, kind+"s.json") }

// LoadList returns what SaveList wrote. It ignores a damaged file, since the server will send the list again.
func (f *Folder) LoadList(kind string) []rawjson.Value {
	text, err := os.ReadFile(f.listPath(kind))
	if err != nil {
		return nil
	}
	var saved list
	if err := rawjson.Decode(text, &saved); err != nil || saved.Version != Version {
		return nil
	}
	return saved.Entries
}

package settings

import (
	"cmp"
	"errors"
	"maps"
	"strings"
	"unicode/utf8"

	"mcploupe/app/home"
	"mcploupe/app/target"
	"mcploupe/app/workspace"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/base/vault"
)

// Server is the settings of one saved server. Call Save after changing a field.
type Server struct {
	// The embedded record has arguments as they were typed. Their secrets are removed on the way to the disk.
	workspace.Server
	// Target hides the record's own, which has its credentials masked.
	Target target.Target
	Folder *workspace.Folder
	// Secrets are the credentials seen so far, to be masked wherever they appear.
	Secrets secret.Set

	store   *Store
	unsaved bool
	removed bool
	// edits are applied to Items at the next save.
	edits         map[string]func(*workspace.Item)
	secretAnswers map[string]string
	secretsState  loadState
	afterLoading  []func()
	// savedSecrets is what was last written to the keyring. Only the disk queue uses these two.
	savedSecrets   string
	keyringRefused bool
}

func newServer(store *Store, folder *workspace.Folder, record workspace.Server, wanted target.Target) *Server {
	return &Server{
		Server:  record,
		Target:  wanted,
		Folder:  folder,
		Secrets: secret.NewSet(nil),
		store:   store,
		edits:   map[string]func(*workspace.Item){},
	}
}

// Home is the folder that holds the workspace.
func (s *Server) Home() home.Dir { return s.store.Home }

// Vault is where credentials are stored.
func (s *Server) Vault() *vault.Vault { return &s.store.Vault }

// matches reports whether a target names this server.
func (s *Server) matches(other target.Target) bool {
	own := s.Target
	switch {
	case own.Demo || other.Demo:
		return own.Demo && other.Demo
	case other.IsPasted():
		// READMEs reuse names, so the name alone must not replace a saved server.
		return own.IsPasted() && own.Origin.Name == other.Origin.Name && own.Masked().Line() == other.Masked().Line()
	case other.Origin != nil:
		return own.Origin != nil && own.Origin.File == other.Origin.File && own.Origin.Name == other.Origin.Name
	}
	sameFolder := other.Dir == "" || other.Dir == own.Dir
	return own.Origin == nil && sameFolder && own.Transport().String() == other.Transport().String()
}

// SetTarget changes how the next connection is made. An imported server that the user edits stops following its file.
func (s *Server) SetTarget(next target.Target) {
	if next.Fingerprint() != s.Target.Fingerprint() {
		s.Imported = false
	}
	s.Target = next
	s.Save()
}

// maxName is the most characters in a server's name.
const maxName = 80

// Rename gives the server a name of the user's. With "" it goes by its own name again.
func (s *Server) Rename(name string) error {
	name = strings.Join(strings.Fields(name), " ")
	if s.Target.Demo {
		return errors.New("the local server cannot be renamed")
	}
	if utf8.RuneCountInString(name) > maxName {
		return errors.New("the name is too long: use at most " + human.Count(maxName, "character"))
	}
	s.Renamed = name != ""
	s.Name = cmp.Or(name, defaultName(s.Target))
	s.Save()
	return nil
}

func defaultName(server target.Target) string {
	if server.Origin == nil {
		return server.Name()
	}
	return human.Line(cmp.Or(server.Origin.Name, server.Name()), maxName)
}

// Save writes the settings soon.
func (s *Server) Save() {
	s.unsaved = true
	s.store.saveSoon()
}

// EditItem changes what is saved for a tool, template, prompt or custom request.
// The edit runs at the next save, so that typing does not pay for encoding the arguments.
func (s *Server) EditItem(key string, edit func(*workspace.Item)) {
	s.edits[key] = edit
	s.Save()
}

// Item returns what is saved for a key.
func (s *Server) Item(key string) workspace.Item {
	item := s.Items[key]
	if edit := s.edits[key]; edit != nil {
		edit(&item)
	}
	return item
}

func (s *Server) setItem(key string, item workspace.Item) {
	if item == (workspace.Item{}) {
		delete(s.Items, key)
		return
	}
	s.Items = withEntry(s.Items, key, item)
}

// SetSelected saves which entry of a list is selected.
func (s *Server) SetSelected(list, key string) {
	s.Selected = withEntry(s.Selected, list, key)
	s.Save()
}

func withEntry[V any](table map[string]V, key string, value V) map[string]V {
	if table == nil {
		table = map[string]V{}
	}
	table[key] = value
	return table
}

func (s *Server) flush() {
	if !s.unsaved || s.secretsState == loading {
		return
	}
	for key := range s.edits {
		s.setItem(key, s.Item(key))
	}
	clear(s.edits)

	stored := s.Target
	stored.Listeners = "" // --listeners is for one start
	private := keyringEntry{Answers: maps.Clone(s.secretAnswers)}
	s.Server.Target, private.Target = stored.Store()

	record := s.Server
	record.Items = maps.Clone(record.Items)
	record.Selected = maps.Clone(record.Selected)
	record.Answers = maps.Clone(record.Answers)
	s.store.save(&s.unsaved, func() error {
		private.Arguments = moveOutSecrets(record.Items, s.Secrets)
		record.HasSecrets = s.saveSecrets(private)
		return s.Folder.Save(record)
	})
}

// Package skill reads and verifies the entries and files of the Skills extension.
package skill

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// MainFile is the file that every skill has.
const MainFile = "SKILL.md"

// The largest skill that every host must accept.
const (
	maxFiles = 512
	maxBytes = 16 << 20
)

const maxNameLength = 64

// Skill is an entry of skills/list.
type Skill struct {
	URI, Name, Description string
	Frontmatter            rawjson.Value
	// Files starts with SKILL.md. For a dynamic skill it has only that, with no digest.
	Files   []File
	Dynamic bool
}

// Parse reads an entry. If that is malformed, it returns what could be read, with the first fault.
func Parse(entry schema.Skill) (Skill, error) {
	frontmatter := rawjson.Members(entry.Frontmatter)
	s := Skill{
		URI:         entry.URI,
		Name:        frontmatter.Text("name"),
		Description: frontmatter.Text("description"),
		Frontmatter: entry.Frontmatter,
		Dynamic:     rawjson.Text(entry.Resources) == "dynamic",
	}
	err := s.readFiles(entry.Resources)
	switch {
	case !strings.HasSuffix(s.URI, "/"+MainFile):
		return s, errors.New("its uri does not end in /" + MainFile)
	case s.Name == "":
		return s, errors.New("its frontmatter has no name")
	case s.Description == "":
		return s, errors.New("its frontmatter has no description")
	}
	return s, err
}

func (s *Skill) readFiles(resources rawjson.Value) error {
	if s.Dynamic {
		s.Files = []File{{URI: s.URI}}
		return nil
	}
	if rawjson.Kind(resources) != '[' {
		return errors.New(`its resources are neither an array nor "dynamic"`)
	}
	var first error
	for i, raw := range rawjson.Elements(resources) {
		file, err := parseFile(raw)
		if err != nil && first == nil {
			first = fmt.Errorf("its file number %d %w", i+1, err)
		}
		if file.URI != "" {
			s.Files = append(s.Files, file)
		}
	}
	if at := slices.IndexFunc(s.Files, func(file File) bool { return file.URI == s.URI }); at > 0 {
		main := s.Files[at]
		copy(s.Files[1:at+1], s.Files[:at])
		s.Files[0] = main
	}
	return first
}

func (s Skill) root() string { return strings.TrimSuffix(s.URI, "/"+MainFile) }

// Folder is the skill's path, such as acme/refunds. Unlike its name, it tells skills apart.
func (s Skill) Folder() string { return unescape(strings.TrimPrefix(s.root(), "skill://")) }

// Path returns a file's path in the skill. For a file that lies outside, it returns the URI and false.
func (s Skill) Path(file File) (path string, inside bool) {
	path, inside = strings.CutPrefix(file.URI, s.root()+"/")
	if !inside || strings.ContainsAny(path, "?#") {
		return file.URI, false
	}
	for segment := range strings.SplitSeq(path, "/") {
		name := unescape(segment)
		if name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\\\x00") {
			return file.URI, false
		}
	}
	return unescape(path), true
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

var validName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}]+(-[\p{Ll}\p{Lo}\p{N}]+)*$`)
})

// CheckName returns an error unless the name is valid and is that of the skill's folder.
func (s Skill) CheckName() error {
	root := s.root()
	folder := unescape(root[strings.LastIndex(root, "/")+1:])
	switch {
	case s.Name != folder:
		return fmt.Errorf(`its name is "%s", but its folder is "%s"`, s.Name, folder)
	case len([]rune(s.Name)) > maxNameLength || !validName().MatchString(s.Name):
		return fmt.Errorf("its name is not 1 to %d lowercase letters, digits and single hyphens", maxNameLength)
	}
	return nil
}

// CheckFiles returns an error unless the files lie inside the skill, are listed once, and include SKILL.md.
func (s Skill) CheckFiles() error {
	listed := map[string]bool{}
	for _, file := range s.Files {
		path, inside := s.Path(file)
		switch {
		case !inside:
			return errors.New("its file " + path + " lies outside its folder")
		case listed[path]:
			return errors.New("its file " + path + " is listed twice")
		}
		listed[path] = true
	}
	if !listed[MainFile] {
		return errors.New("its files do not include " + MainFile)
	}
	return nil
}

// Size adds up the listed sizes of the files.
func (s Skill) Size() int64 {
	const ceiling = 1 << 60 // keeps the sum from overflowing
	var total int64
	for _, file := range s.Files {
		total = min(total+min(file.Size, ceiling), ceiling)
	}
	return total
}

// CheckLimits returns an error if a host may refuse the skill for its size.
func (s Skill) CheckLimits() error {
	switch {
	case len(s.Files) > maxFiles:
		return fmt.Errorf("it has %d files, and hosts need only accept %d", len(s.Files), maxFiles)
	case s.Size() > maxBytes:
		return fmt.Errorf("its files take %s, and hosts need only accept %d MiB", human.Size(s.Size()), maxBytes>>20)
	}
	return nil
}

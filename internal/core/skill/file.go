package skill

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// File is one of a skill's files, as it is listed.
type File struct {
	URI string
	// Digest is empty if the entry gives nothing to verify the file with.
	Digest string
	Size   int64
}

var validDigest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
})

func parseFile(raw rawjson.Value) (File, error) {
	listed := rawjson.Members(raw)
	file := File{URI: listed.Text("uri")}
	var size int64
	err := rawjson.Decode(listed.Get("size"), &size)
	switch {
	case file.URI == "":
		return file, errors.New("has no uri")
	case err != nil || size < 0 || rawjson.Kind(listed.Get("size")) == 'n':
		return file, errors.New("has no size in whole bytes")
	case !validDigest().MatchString(listed.Text("digest")):
		return file, errors.New("has no digest of sha256: and 64 lowercase hexadecimal digits")
	}
	file.Digest = listed.Text("digest")
	file.Size = size
	return file, nil
}

// Content returns the bytes of a file from the result of reading it.
func Content(uri string, parts []schema.ResourceContents) ([]byte, error) {
	if len(parts) == 0 {
		return nil, errors.New("the result has no contents")
	}
	// A server may spell the URI differently in its answer.
	part := parts[max(0, slices.IndexFunc(parts, func(part schema.ResourceContents) bool { return part.URI == uri }))]
	switch {
	case part.Text != nil:
		return []byte(*part.Text), nil
	case part.Blob == nil:
		return nil, errors.New("the result has neither text nor a blob")
	}
	content, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(*part.Blob, "=\r\n"))
	if err != nil {
		return nil, errors.New("the result's blob is not base64")
	}
	return content, nil
}

// Verify returns an error if the content does not have the listed size and digest.
func (f File) Verify(content []byte) error {
	if f.Digest == "" {
		return nil
	}
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(content))
	switch {
	case int64(len(content)) != f.Size && digest != f.Digest:
		return fmt.Errorf("the size and digest do not match: %d bytes are listed, and %d were read", f.Size, len(content))
	case int64(len(content)) != f.Size:
		return fmt.Errorf("the size does not match: %d bytes are listed, and %d were read", f.Size, len(content))
	case digest != f.Digest:
		return fmt.Errorf("the digest does not match: %s is listed, and %s was read", f.Digest, digest)
	}
	return nil
}

var frontmatterBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A---[ \t]*\n((?s:.*?))(?m:^---[ \t]*$)`)
})

// Split returns the YAML at the start of a SKILL.md, and the text after it. It allows a byte order mark and CRLF.
func Split(text string) (frontmatter, body string, found bool) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	match := frontmatterBlock().FindStringSubmatch(text)
	if match == nil {
		return "", text, false
	}
	return match[1], text[len(match[0]):], true
}

package check

import (
	"context"
	"errors"
	"fmt"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/skill"
)

// Probe reads this much of all skills together.
const (
	maxSkillFiles = 2048
	maxSkillBytes = 64 << 20
	// maxSkillReplyBytes allows for JSON and base64, which make a file larger.
	maxSkillReplyBytes = 2 * maxSkillBytes
)

// skillBudget chooses the skills whose files Probe reads.
type skillBudget struct {
	files int
	bytes int64
}

// take counts a skill, unless it does not fit.
func (b *skillBudget) take(listed skill.Skill) bool {
	if b.files+len(listed.Files) > maxSkillFiles || b.bytes+listed.Size() > maxSkillBytes {
		return false
	}
	b.files += len(listed.Files)
	b.bytes += listed.Size()
	return true
}

// skillFile is what one entry says of a file. Nested skills list the same file more than once.
type skillFile struct {
	skill.File
	// frontmatter is set for the entry's own SKILL.md.
	frontmatter rawjson.Value
}

func (l *listing) checkSkill(raw rawjson.Value, at site) {
	var entry schema.Skill
	_ = rawjson.Decode(raw, &entry) // Parse reports what is missing
	listed, err := skill.Parse(entry)
	if err != nil {
		at.add(malformedEntry, human.Sentence(err.Error()))
		return
	}
	at.addError(skillName, listed.CheckName())
	at.addError(skillFiles, listed.CheckFiles())
	at.addError(largeSkill, listed.CheckLimits())
	if !l.skillBudget.take(listed) {
		const format = "Its files are not verified: all skills together exceed the limit of %d files or %d MiB."
		at.add(cannotCheck, fmt.Sprintf(format, maxSkillFiles, maxSkillBytes>>20))
		return
	}
	if l.skillFiles == nil {
		l.skillFiles = map[string][]skillFile{}
	}
	for _, file := range listed.Files {
		expected := skillFile{File: file}
		if file.URI == listed.URI {
			expected.frontmatter = listed.Frontmatter
		}
		l.skillFiles[file.URI] = append(l.skillFiles[file.URI], expected)
	}
}

func (s site) addError(broken rule, err error) {
	if err != nil {
		s.add(broken, human.Sentence(err.Error()))
	}
}

// checkSkillFile compares a resource with the newest list of skills. A newer list clears its findings.
func (r *run) checkSkillFile(uri string, raw rawjson.Value, at site) {
	skills := r.listed[schema.MethodListSkills]
	if skills == nil || len(skills.skillFiles[uri]) == 0 {
		return
	}
	at.report = skills.report
	at.subject = "file " + uri
	var result schema.ResourceResult
	_ = rawjson.Decode(raw, &result) // checkResult has reported a wrong shape
	content, err := skill.Content(uri, result.Contents)
	if err != nil {
		at.addError(skillDigest, err)
		return
	}
	for _, expected := range skills.skillFiles[uri] {
		at.addError(skillDigest, expected.Verify(content))
		if expected.frontmatter != nil {
			mismatch := skill.CompareFrontmatter(content, expected.frontmatter)
			at.withEvidence(expected.frontmatter).addError(skillFrontmatter, mismatch)
		}
	}
}

// skills gets the first skill, and reads the files of those that fit the budget.
func (p prober) skills(ctx context.Context) {
	list, err := p.server.ListSkills(ctx, p.timeoutOption)
	p.noteFailure(err)
	var budget skillBudget
	var uris []string
	for _, entry := range list.Entries {
		listed, err := skill.Parse(entry.Value)
		if err != nil || !budget.take(listed) {
			continue
		}
		if len(uris) == 0 && entry.Fault == "" {
			params := rawjson.Object{{Name: "uri", Value: rawjson.Quote(listed.URI)}}
			_, err := p.server.Send(ctx, schema.MethodGetSkill, params.Raw(), p.timeoutOption)
			p.noteFailure(err)
		}
		for _, file := range listed.Files {
			if _, inside := listed.Path(file); inside {
				uris = append(uris, file.URI)
			}
		}
	}
	p.readSkillFiles(ctx, uris, maxSkillReplyBytes)
}

// readSkillFiles stops once the replies are larger than remaining, since the listed sizes may be wrong.
func (p prober) readSkillFiles(ctx context.Context, uris []string, remaining int) {
	for _, uri := range uris {
		result, err := p.server.ReadResource(ctx, uri, p.timeoutOption)
		p.noteFailure(err)
		if err == nil {
			remaining -= len(result.Raw)
		}
		failure, failed := errors.AsType[*client.Error](err)
		unanswered := failed && failure.Code == nil
		if unanswered || remaining < 0 {
			return
		}
	}
}

package check

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

const (
	skillText   = "---\nname: a\ndescription: d\n---\nText\n"
	skillFields = `"name":"a","description":"d"`
)

func fileEntry(path, content string, size int) string {
	return fmt.Sprintf(`{"uri":"skill://%s","digest":"sha256:%x","size":%d}`, path, sha256.Sum256([]byte(content)), size)
}

func skillEntry(folder, fields string, files ...string) string {
	return `{"uri":"skill://` + folder + `/SKILL.md","frontmatter":{` + fields + `},"resources":[` + strings.Join(files, ",") + `]}`
}

func skillNamed(folder, name string) scenario {
	return lists("skills/list", skillEntry(folder, `"name":"`+name+`","description":"d"`, fileEntry(folder+"/SKILL.md", "", 0)))
}

func skillWith(files ...string) scenario {
	return lists("skills/list", skillEntry("a", skillFields, append(files, fileEntry("a/SKILL.md", "", 0))...))
}

func manyFiles(count int) (files []string) {
	for i := range count {
		files = append(files, fileEntry(fmt.Sprint("a/", i), "", 0))
	}
	return files
}

func serves(entry, text string) scenario {
	return played(func(s *script) {
		s.call("skills/list", `{}`, `"result":{"skills":[`+entry+`]}`)
		contents := `{"uri":"skill://a/SKILL.md","text":` + string(rawjson.Quote(text)) + `}`
		s.call("resources/read", `{"uri":"skill://a/SKILL.md"}`, `"result":{"contents":[`+contents+`]}`)
	})
}

func listedAs(content string, size int) scenario {
	return serves(skillEntry("a", skillFields, fileEntry("a/SKILL.md", content, size)), skillText)
}

func frontmatter(fields, text string) scenario {
	return serves(skillEntry("a", skillFields+fields, fileEntry("a/SKILL.md", text, len(text))), text)
}

func withYAML(lines string) string { return "---\nname: a\ndescription: d\n" + lines + "\n---\n" }

func TestSkillsOfTheOfficialSDKAreReadAndPass(t *testing.T) {
	server, store := connect(t, mcptest.SkillsAndEvents(t))
	var checker Checker
	checker.Probe(t.Context(), server)
	checker.Read(t.Context(), store)
	mcptest.Equal(t, "findings", ruleIDs(checker.Findings()), "")
	var read strings.Builder
	for _, message := range mcptest.Messages(t, store, capture.ToServer) {
		if message.Method == schema.MethodReadResource {
			read.Write(message.Params)
		}
	}
	mcptest.Contains(t, read.String(), "the%20policy.md", "logo.png", "refund.py", "windows/SKILL.md")
}

func TestAMalformedSkillHidesNoOther(t *testing.T) {
	other := skillEntry("b", skillFields, fileEntry("b/SKILL.md", "", 0))
	for _, malformed := range []string{
		skillEntry("a", `"name":"a"`), skillEntry("a", skillFields, `{"uri":"skill://a/SKILL.md","size":1,"digest":"md5:0"}`),
		skillEntry("a", skillFields, fileEntry("a/SKILL.md", "", -1)), `{"uri":"skill://a"}`, `7`,
	} {
		found := lists("skills/list", malformed+","+other)(t)
		mcptest.Contains(t, ruleIDs(found), "malformed-entry", "skill-name")
	}
}

func TestSkillsPastTheBudgetAreNotRead(t *testing.T) {
	for _, files := range [][]string{manyFiles(maxSkillFiles), {fileEntry("a/big", "", maxSkillBytes+1)}} {
		entry := skillEntry("a", skillFields, append(files, fileEntry("a/SKILL.md", "", 0))...)
		behaviour := mcptest.Behaviour{Replies: map[string]string{"skills/list": `"result":{"skills":[` + entry + `]}`}}
		server, store := connect(t, mcptest.HTTP(t, behaviour, nil))
		checker := Checker{failedProbes: map[int64]bool{}}
		newProber(&checker, server).skills(t.Context())
		checker.Read(t.Context(), store)
		mcptest.Contains(t, ruleIDs(checker.Findings()), "cannot-check", "large-skill")
		for _, message := range mcptest.Messages(t, store, capture.ToServer) {
			mcptest.Equal(t, "a file was read", message.Method == schema.MethodReadResource, false)
		}
	}
}

func TestFilesThatAreLargerThanListedStopTheReading(t *testing.T) {
	const result = `{"contents":[{"uri":"skill://a/1","text":"larger than listed"}]}`
	behaviour := mcptest.Behaviour{Replies: map[string]string{"resources/read": `"result":` + result}}
	server, store := connect(t, mcptest.HTTP(t, behaviour, nil))
	uris := []string{"skill://a/1", "skill://a/2", "skill://a/3", "skill://a/4"}
	newProber(&Checker{failedProbes: map[int64]bool{}}, server).readSkillFiles(t.Context(), uris, 2*len(result))
	reads := 0
	for _, message := range mcptest.Messages(t, store, capture.ToServer) {
		if message.Method == schema.MethodReadResource {
			reads++
		}
	}
	mcptest.Equal(t, "files read, up to the first past the limit", reads, 3)
}

package core_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// listenerTable needs an alias, but its methods are not followed. They are the application's debugger, and a
// library user only passes the table along, and adds listeners through package event.
const listenerTable = "mcploupe/internal/core/dispatch.Table"

// Code outside this module cannot import an internal package, so it needs an alias for each type from there.
func TestEveryTypeInTheAPICanBeNamed(t *testing.T) {
	api := walker{internal: map[string]string{}, seen: map[types.Type]bool{}}
	aliased := map[string]bool{}
	for _, pkg := range corePackages(t) {
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			api.walk(object.Type(), pkg.Name()+"."+name)
			if typeName, ok := object.(*types.TypeName); ok && typeName.IsAlias() {
				aliased[types.Unalias(object.Type()).String()] = true
			}
		}
	}
	if api.internal["mcploupe/internal/core/wire.Frame"] == "" {
		t.Fatal("the walk did not reach wire.Frame, which Transport.Dial shows through Peer")
	}
	for _, name := range slices.Sorted(maps.Keys(api.internal)) {
		if !aliased[name] {
			t.Errorf("%s shows %s, which has no exported alias under core/", api.internal[name], name)
		}
	}
}

// corePackages loads the packages under core/ from the compiler's export data.
func corePackages(t *testing.T) []*types.Package {
	// go test caches a result until a file that the test looked at changes, and it cannot see what go list reads.
	for _, root := range []string{".", "../internal/base", "../internal/core"} {
		if err := filepath.WalkDir(root, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
	listed, err := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		if path, file, _ := strings.Cut(strings.TrimSpace(line), " "); file != "" {
			exportFiles[path] = file
		}
	}
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
	var packages []*types.Package
	for _, path := range slices.Sorted(maps.Keys(exportFiles)) {
		pkg, err := loader.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

// walker follows exported fields, methods, parameters and results.
type walker struct {
	// internal maps each internal type that was reached to the first place that shows it.
	internal map[string]string
	seen     map[types.Type]bool
}

func (w walker) walk(typ types.Type, place string) {
	typ = types.Unalias(typ)
	if w.seen[typ] {
		return
	}
	w.seen[typ] = true
	switch typ := typ.(type) {
	case *types.Named:
		w.walkNamed(typ, place)
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() {
				w.walk(field.Type(), place+"."+field.Name())
			} else if field.Embedded() {
				w.walk(field.Type().Underlying(), place)
			}
		}
	case *types.Signature:
		for _, list := range []*types.Tuple{typ.Params(), typ.Results()} {
			for variable := range list.Variables() {
				w.walk(variable.Type(), place)
			}
		}
	case *types.Map:
		w.walk(typ.Key(), place)
		w.walk(typ.Elem(), place)
	case *types.Interface:
		w.walkMethods(typ, place)
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		w.walk(typ.Elem(), place)
	}
}

func (w walker) walkNamed(named *types.Named, place string) {
	for argument := range named.TypeArgs().Types() {
		w.walk(argument, place)
	}
	object := named.Obj()
	if object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), "mcploupe/") {
		return
	}
	if strings.Contains(object.Pkg().Path(), "/internal/") {
		w.internal[named.String()] = place
	} else if !object.Exported() {
		return // opaque on purpose, like the settings behind an Option
	}
	if named.String() == listenerTable {
		return
	}
	w.walk(named.Underlying(), place)
	w.walkMethods(types.NewPointer(named), place)
}

func (w walker) walkMethods(typ types.Type, place string) {
	for method := range types.NewMethodSet(typ).Methods() {
		if method.Obj().Exported() {
			w.walk(method.Type(), place+"."+method.Obj().Name())
		}
	}
}

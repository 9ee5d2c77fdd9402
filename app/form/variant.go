package form

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// Variants returns the labels of the branches of a union of objects, and nil for any other field.
func (f *Field) Variants() (labels []string) {
	if f.Kind != Object {
		return nil
	}
	for _, variant := range f.whole.variants {
		labels = append(labels, variant.label)
	}
	return labels
}

// Variant returns the branch that is chosen. With -1 the properties of all are shown.
func (f *Field) Variant() int { return f.variant }

// PickVariant shows the fields of one branch, with its constants filled in, or
// with -1 those of all. What was typed into another's comes back with that branch.
func (f *Field) PickVariant(variant int) {
	if variant >= len(f.Variants()) || f.Variants() == nil {
		return
	}
	if f.earlier == nil {
		f.earlier = map[string]*Field{}
	}
	var unlisted []*Field
	listed := rawjson.Members(f.whole.Get("properties"))
	for _, child := range f.Children {
		if f.earlier[child.Name] = child; !listed.Has(child.Name) && !child.Required {
			unlisted = append(unlisted, child)
		}
	}
	f.useVariant(variant)
	f.Children = nil
	f.Open()
	for i, child := range f.Children {
		f.Children[i] = child.takeOver(f.earlier[child.Name])
		if variant >= 0 && child.isConstant() {
			f.Children[i].load(child.Choices[0].Value)
		}
		unlisted = slices.DeleteFunc(unlisted, func(other *Field) bool { return other.Name == child.Name })
	}
	f.Children = append(f.Children, unlisted...)
	f.form.edited()
}

func (f *Field) useVariant(variant int) {
	if f.variant, f.shape = max(variant, -1), f.whole; variant >= 0 {
		f.shape = f.whole.variants[variant]
	}
}

func (f *Field) isConstant() bool { return f.natural == OneOf && len(f.Choices) == 1 }

// takeOver returns the field with what was entered into its namesake of another branch.
func (f *Field) takeOver(old *Field) *Field {
	if old == nil {
		return f
	}
	value, err := old.value()
	switch isTyped := func(field *Field) bool { return field.Kind == Text || field.Kind == Number }; {
	case err != nil || rawjson.Equal(old.whole.Raw(), f.whole.Raw()):
		old.Required = f.Required
		return old
	case isTyped(old) && isTyped(f):
		f.text, f.set = old.text, old.set
	case !old.isConstant() || f.natural == OneOf && f.fits(value):
		f.load(value)
	}
	return f
}

// fits reports whether a value is of the field's type, and among its choices.
func (f *Field) fits(value rawjson.Value) bool {
	switch kind := rawjson.Kind(value); {
	case kind == 'n' && f.shape.nullable:
		return true
	case f.natural == OneOf:
		return slices.ContainsFunc(f.Choices, func(choice Choice) bool { return rawjson.Equal(choice.Value, value) })
	case kind == '"':
		return f.shape.allows("string")
	}
	return f.takes(value)
}

// variantFor returns the branch that an object has the fewest faults under.
// It is -1 where a constant rules out all, or where several are equally near.
func (f *Field) variantFor(object rawjson.Object) int {
	best, fewest, tied := -1, 0, false
	for i, variant := range f.whole.variants {
		faults, possible := f.faultsUnder(variant, object)
		if possible && (best < 0 || faults < fewest) {
			best, fewest, tied = i, faults, false
		} else if possible && faults == fewest && faults > 0 {
			tied = true
		}
	}
	if tied || len(object) == 0 {
		return -1
	}
	return best
}

func (f *Field) faultsUnder(variant shape, object rawjson.Object) (faults int, possible bool) {
	for _, name := range variant.required() {
		if !object.Has(name) {
			faults++
		}
	}
	properties, ofAny := rawjson.Members(variant.Get("properties")), rawjson.Members(f.whole.Get("properties"))
	for _, member := range object {
		property := newField(f.form, f, member.Name, properties.Get(member.Name))
		fits := property.fits(member.Value)
		if !fits && property.isConstant() {
			return 0, false
		}
		if !fits || ofAny.Has(member.Name) && !properties.Has(member.Name) {
			faults++
		}
	}
	return faults, true
}

// variantsOf returns the branches of a union, with those of unions within it, if all are objects.
func variantsOf(branches []shape) (variants []shape) {
	for _, branch := range branches {
		switch {
		case branch.variants != nil:
			variants = append(variants, branch.variants...)
		case branch.is("object") || len(branch.types) == 0 && branch.Has("required"):
			branch.label = labelOf(branch)
			variants = append(variants, branch)
		default:
			return nil
		}
	}
	return variants
}

// labelOf names a branch by its title, else by its constants, else by its properties.
func labelOf(branch shape) string {
	var constants, names []string
	for _, property := range rawjson.Members(branch.Get("properties")) {
		// References are not followed, since a property may lead back to the union.
		if choices := (shape{Object: rawjson.Members(property.Value)}).choices(); len(choices) == 1 {
			constants = append(constants, property.Name+": "+rawjson.Plain(choices[0].Value))
		}
		names = append(names, property.Name)
	}
	return cmp.Or(branch.Text("title"), strings.Join(constants, ", "), strings.Join(names, ", "), strings.Join(branch.required(), ", "), "any object")
}

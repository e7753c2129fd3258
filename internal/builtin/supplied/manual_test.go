package supplied_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aqsh-db/aqsh/internal/builtin"
	"github.com/aqsh-db/aqsh/internal/builtin/supplied"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/golden"
)

const (
	manual     = "../../../docs/compatibility.md"
	regenerate = "go test ./internal/builtin/supplied -update"
	marker     = "<!-- The rest of this page is written by: " + regenerate + " -->\n"
)

func TestManualListsTheBuiltIns(t *testing.T) {
	data, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, found := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), marker)
	if !found {
		t.Fatalf("%s lacks the line %s", manual, marker)
	}
	golden.Compare(t, manual, prose+marker+listing(supplied.Index()))
}

func listing(ix *builtin.Index) string {
	var b strings.Builder
	functions := slices.Concat(slices.Collect(maps.Values(ix.Functions))...)
	fmt.Fprintf(&b, "\n### Functions\n\n%s.\n", names(functions, expr.Full))
	if refused := names(functions, expr.Refused); refused != "" {
		fmt.Fprintf(&b, "\nRefused: %s.\n", refused)
	}
	listPackages(&b, ix)
	listTypes(&b, ix)
	listViews(&b, ix)
	return strings.ReplaceAll(b.String(), "$", `\$`) // a pair of them would start a formula
}

// names lists the routines that have a level of support, once each.
func names(routines []*expr.Routine, level expr.Support) string {
	var list []string
	for _, r := range routines {
		if r.Support == level {
			list = append(list, r.Name)
		}
	}
	slices.Sort(list)
	return strings.Join(slices.Compact(list), ", ")
}

func listPackages(b *strings.Builder, ix *builtin.Index) {
	lacking := map[string][]string{} // by reason
	b.WriteString("\n### Packages\n\n| Package | Works | No effect | Refused |\n|---|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(ix.Packages)) {
		switch p := ix.Packages[name]; {
		case p.Refused:
			lacking[p.Doc] = append(lacking[p.Doc], name)
		case len(p.Routines) == 0:
			fmt.Fprintf(b, "| %s | Its constants and types | | |\n", name)
		default:
			fmt.Fprintf(b, "| %s | %s | %s | %s |\n", name,
				names(p.Routines, expr.Full), names(p.Routines, expr.NoEffect), names(p.Routines, expr.Refused))
		}
	}
	b.WriteString("\n### Packages that are refused\n\n| Packages | Why |\n|---|---|\n")
	for _, reason := range slices.Sorted(maps.Keys(lacking)) {
		fmt.Fprintf(b, "| %s | %s |\n", strings.Join(lacking[reason], ", "), reason)
	}
}

func listTypes(b *strings.Builder, ix *builtin.Index) {
	var plain []string
	b.WriteString("\n### Types\n\n| Type | Methods | No effect | Refused |\n|---|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(ix.Classes)) {
		switch c := ix.Classes[name]; {
		case c.Type.Name != name: // an alias
		case len(c.Methods) == 0:
			plain = append(plain, name)
		default:
			fmt.Fprintf(b, "| %s | %s | %s | %s |\n", name,
				names(c.Methods, expr.Full), names(c.Methods, expr.NoEffect), names(c.Methods, expr.Refused))
		}
	}
	fmt.Fprintf(b, "\nWith no methods of their own: %s.\n", strings.Join(plain, ", "))
}

func listViews(b *strings.Builder, ix *builtin.Index) {
	families, others := byFamily(slices.Collect(maps.Keys(ix.SQL.Views)))
	fmt.Fprintf(b, "\n### Views\n\nAs `USER_`, `ALL_` and `DBA_`: %s.\n\nOthers: %s.\n", families, others)
	families, others = byFamily(ix.SQL.Lacking)
	fmt.Fprintf(b, "\nRefused, as `USER_`, `ALL_` and `DBA_`: %s.\n\nOthers that are refused: %s.\n", families, others)
}

// byFamily lists the views that have all three prefixes, without those, and then the rest.
func byFamily(views []string) (families, others string) {
	var whole []string
	rest := slices.Sorted(slices.Values(views))
	for _, name := range slices.Clone(rest) {
		if family, ok := strings.CutPrefix(name, "USER_"); ok && slices.Contains(views, "ALL_"+family) && slices.Contains(views, "DBA_"+family) {
			whole = append(whole, family)
			rest = slices.DeleteFunc(rest, func(v string) bool { return v == name || v == "ALL_"+family || v == "DBA_"+family })
		}
	}
	return strings.Join(whole, ", "), strings.Join(rest, ", ")
}

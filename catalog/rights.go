package catalog

import (
	"maps"
	"slices"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// Rights is what one user, with one choice of roles, may do according to one
// [View]. It never changes, and its Has methods allocate nothing.
type Rights struct {
	user  string
	roles map[string]bool // the enabled ones

	roleless bool // the choice was NoRoles, so granting a role would not help

	// In each of these the value says whether the user may pass the thing on.
	// They are apart because short keys are much the quicker to find.
	granted  map[string]bool // roles
	system   map[Privilege]bool
	objects  map[scoped[ID]]bool
	supplied map[scoped[string]]bool
	schemas  map[scoped[string]]bool
}

// scoped is a privilege on something.
type scoped[T comparable] struct {
	privilege Privilege
	on        T
}

// Rights returns what a user may do with a choice of roles. Only the first call
// after a change of privileges does any work. A user who does not exist has no
// more than everybody has.
func (v *View) Rights(user string, roles Roles) *Rights {
	return v.access.rightsOf(principal{user, roles})
}

func (a *access) gatherRights(who principal) *Rights {
	r := &Rights{user: who.user, roles: a.enabledRoles(who), roleless: who.roles == NoRoles}
	if r.roles[dbaRole] {
		r.system = make(map[Privilege]bool, len(systemPrivileges))
	}
	for _, grantee := range append(r.Roles(), who.user, Public) {
		for g := range a.grantsTo(grantee) {
			r.add(g)
		}
	}
	return r
}

func (r *Rights) add(g *Grant) {
	switch p, on := g.Privilege, g.On; {
	case g.Role != "":
		include(&r.granted, g.Role, g.Grantable)
	case on.Object != 0:
		include(&r.objects, scoped[ID]{p, on.Object}, g.Grantable)
	case on.Supplied != "":
		include(&r.supplied, scoped[string]{p, on.Supplied}, g.Grantable)
	case on.Schema != "":
		include(&r.schemas, scoped[string]{p, on.Schema}, g.Grantable)
	default:
		include(&r.system, p, g.Grantable)
	}
}

func include[K comparable](set *map[K]bool, key K, grantable bool) {
	if *set == nil {
		*set = map[K]bool{}
	}
	(*set)[key] = grantable || (*set)[key]
}

// find reports whether a privilege has been granted, and with the right to pass it on.
func (r *Rights) find(p Privilege, on Target) (grantable, granted bool) {
	switch {
	case on.Object != 0:
		grantable, granted = r.objects[scoped[ID]{p, on.Object}]
	case on.Supplied != "":
		grantable, granted = r.supplied[scoped[string]{p, on.Supplied}]
	case on.Schema != "":
		grantable, granted = r.schemas[scoped[string]{p, on.Schema}]
	default:
		grantable, granted = r.system[p]
	}
	return grantable, granted
}

func (r *Rights) mayPassOn(p Privilege, on Target) bool {
	grantable, _ := r.find(p, on)
	return grantable
}

// User returns the name of the user.
func (r *Rights) User() string { return r.user }

// Roles returns the enabled roles in order, with those that they contain.
func (r *Rights) Roles() []string { return slices.Sorted(maps.Keys(r.roles)) }

// HasRole reports whether a role is enabled. SYS counts as having every role.
func (r *Rights) HasRole(role string) bool { return r.user == Sys || r.roles[role] }

func (r *Rights) holds(p Privilege, on Target) bool {
	_, ok := r.find(p, on)
	return ok || r.user == Sys
}

// HasSystem reports whether the user has a system privilege.
func (r *Rights) HasSystem(p Privilege) bool { return r.holds(p, Target{}) }

// Require returns ORA-01031 unless the user has a system privilege.
func (r *Rights) Require(p Privilege) error {
	if r.HasSystem(p) {
		return nil
	}
	return r.errLacks(p)
}

// HasOver reports whether the user has an ANY privilege that reaches a schema:
// one granted on that schema, or on the database. Neither reaches SYS.
func (r *Rights) HasOver(p Privilege, schema string) bool {
	if schema == Sys {
		return r.user == Sys
	}
	return r.HasSystem(p) || r.holds(p, Target{Schema: schema})
}

// HasObject reports whether the user has an object privilege on obj: as its
// owner, by a grant, or by an ANY privilege. [Select] is met by READ too; to
// lock rows, ask for [SelectForUpdate].
func (r *Rights) HasObject(p Privilege, obj *Object) bool {
	switch p {
	case Select:
		return r.hasObject(Select, obj) || r.hasObject(Read, obj)
	case SelectForUpdate:
		return r.hasObject(Select, obj)
	}
	return r.hasObject(p, obj)
}

func (r *Rights) hasObject(p Privilege, obj *Object) bool {
	if obj.Name.Schema == r.user || r.holds(p, Target{Object: obj.ID}) {
		return true
	}
	for _, op := range rulesFor(obj.Type).privileges {
		if op.name == p {
			return op.any != "" && r.HasOver(op.any, obj.Name.Schema)
		}
	}
	return false
}

// Sees reports whether the user has any right on obj. To one who has none,
// Oracle says that the object does not exist.
func (r *Rights) Sees(obj *Object) bool {
	schema := obj.Name.Schema
	if schema == r.user || schema == Public || r.user == Sys {
		return true
	}
	rules := rulesFor(obj.Type)
	for _, op := range rules.privileges {
		if r.hasObject(op.name, obj) {
			return true
		}
	}
	return r.HasOver(rules.createAny, schema) || r.HasOver(rules.alterAny, schema) || r.HasOver(rules.dropAny, schema)
}

// HasSupplied reports whether the user may [Execute] a supplied package or type,
// or [Select] from a supplied view. Most of those are open to everybody; the
// queuing packages and the DBA_ and V$ views are among the ones that are not.
func (r *Rights) HasSupplied(p Privilege, name string) bool {
	on := Target{Supplied: name}
	if p == Select && isRestrictedView(name) {
		return r.roles[selectCatalogRole] || r.HasSystem(selectAnyDictionary) || r.holds(Select, on) || r.holds(Read, on)
	}
	return p == Select || p == Execute && !slices.Contains(restrictedPackages, name) || r.holds(p, on)
}

// MayCreate returns ORA-01031 unless the user may create an object of a type in
// a schema.
func (r *Rights) MayCreate(typ, schema string) error {
	rules := rulesFor(typ)
	switch {
	case schema == Public:
		return r.Require(Privilege("CREATE PUBLIC " + typ))
	case r.HasOver(rules.createAny, schema):
		return nil
	case schema != r.user:
		return r.errLacks(rules.createAny)
	case rules.create == "":
		return nil
	}
	return r.Require(rules.create)
}

// MayAlter returns ORA-01031 unless the user may alter obj.
func (r *Rights) MayAlter(obj *Object) error {
	if p := rulesFor(obj.Type).alterAny; !r.hasObject(Alter, obj) && !r.HasOver(p, obj.Name.Schema) {
		return r.errLacks(p)
	}
	return nil
}

// MayDrop returns ORA-01031 unless the user may drop obj.
func (r *Rights) MayDrop(obj *Object) error {
	if obj.Name.Schema == Public {
		return r.Require(Privilege("DROP PUBLIC " + obj.Type))
	}
	if p := rulesFor(obj.Type).dropAny; obj.Name.Schema != r.user && !r.HasOver(p, obj.Name.Schema) {
		return r.errLacks(p)
	}
	return nil
}

func (r *Rights) errLacks(p Privilege) error {
	err := ora.Errorf(ora.CodePrivileges, "insufficient privileges")
	if r.HasSystem(p) {
		return err.WithHint("%s does not reach the objects of SYS.", p)
	}
	if r.roleless {
		return err.WithHint("%s needs %s, granted directly: no role is enabled here.", r.user, p)
	}
	return err.WithHint("%s needs %s.", r.user, p)
}

-- Expectations follow the PL/SQL Language Reference.

-- case: records have defaults, nest, and copy on assignment
DECLARE
  TYPE point IS RECORD (x NUMBER := 1, y NUMBER NOT NULL := 2);
  TYPE line IS RECORD (a point, b point);
  l line;
  m line;
BEGIN
  m := l;
  m.a.x := 5;
  DBMS_OUTPUT.PUT_LINE(l.a.x || m.a.x || m.b.y); -- prints: 152
  m.b := point(y => 7);
  DBMS_OUTPUT.PUT_LINE(m.b.x || m.b.y); -- prints: 17
END;
/

-- case: the option records have literals, with or without their package
DECLARE
  e dbms_aq.enqueue_options_t := dbms_aq.enqueue_options_t(visibility => dbms_aq.immediate);
  d dequeue_options_t := dequeue_options_t(wait => 5);
  PROCEDURE show(p dbms_aq.message_properties_t) IS BEGIN DBMS_OUTPUT.PUT_LINE(p.priority || ' ' || p.delay); END;
BEGIN
  DBMS_OUTPUT.PUT_LINE(e.visibility || ' ' || d.wait || ' ' || d.dequeue_mode); -- prints: 1 5 3
  show(message_properties_t(priority => -1, delay => 10)); -- prints: -1 10
END;
/
DECLARE d dequeue_options_t := dequeue_options_t(wiat => 5); BEGIN NULL; END;
/
-- raises: ORA-06550 WAIT

-- case: an associative array is sparse and ordered
DECLARE
  TYPE by_name IS TABLE OF NUMBER INDEX BY VARCHAR2(10);
  TYPE by_number IS TABLE OF VARCHAR2(5) INDEX BY PLS_INTEGER;
  a by_name := by_name('pear' => 1, 'apple' => 2);
  b by_number;
  k VARCHAR2(10);
BEGIN
  a('fig') := 3;
  k := a.FIRST;
  WHILE k IS NOT NULL LOOP DBMS_OUTPUT.PUT(k || a(k)); k := a.NEXT(k); END LOOP;
  DBMS_OUTPUT.NEW_LINE; -- prints: apple2fig3pear1
  b(10) := 'x'; b(-5) := 'y'; b(3) := 'z';
  b.DELETE(0, 5);
  DBMS_OUTPUT.PUT_LINE(b.COUNT || ' ' || b.FIRST || ' ' || b.LAST || ' ' || b.PRIOR(10)); -- prints: 2 -5 10 -5
  DBMS_OUTPUT.PUT_LINE(b(3)); -- raises: ORA-01403
END;
/

-- case: assigning to a field makes the element
DECLARE
  TYPE item IS RECORD (id NUMBER, qty NUMBER := 1);
  TYPE items IS TABLE OF item INDEX BY PLS_INTEGER;
  TYPE grid IS TABLE OF items INDEX BY PLS_INTEGER;
  g grid;
BEGIN
  g(2)(3).id := 7;
  DBMS_OUTPUT.PUT_LINE(g(2)(3).id || g(2)(3).qty || g(2).COUNT); -- prints: 711
END;
/

-- case: a nested table extends, trims and has gaps
DECLARE
  TYPE numbers IS TABLE OF NUMBER;
  t numbers := numbers(1, 2, 3);
  u numbers;
BEGIN
  t.EXTEND(2, 1);
  t.DELETE(2);
  t.TRIM;
  u := t;
  u(1) := 9;
  DBMS_OUTPUT.PUT_LINE(t.COUNT || t.LAST || t(4) || t.NEXT(1) || t(1)); -- prints: 34131
  IF NOT t.EXISTS(2) AND t.LIMIT IS NULL THEN DBMS_OUTPUT.PUT_LINE('gap'); END IF; -- prints: gap
  t(5) := 1; -- raises: ORA-06533
END;
/

-- case: collections report their misuse
DECLARE
  TYPE pair IS VARRAY(2) OF VARCHAR2(1);
  p pair;
BEGIN
  BEGIN p.EXTEND; EXCEPTION WHEN COLLECTION_IS_NULL THEN DBMS_OUTPUT.PUT_LINE('null'); END; -- prints: null
  p := pair('a', 'b');
  BEGIN p.EXTEND; EXCEPTION WHEN SUBSCRIPT_OUTSIDE_LIMIT THEN DBMS_OUTPUT.PUT_LINE('limit'); END; -- prints: limit
  BEGIN p(0) := 'a'; EXCEPTION WHEN SUBSCRIPT_OUTSIDE_LIMIT THEN DBMS_OUTPUT.PUT_LINE('zero'); END; -- prints: zero
  BEGIN p(NULL) := 'a'; EXCEPTION WHEN VALUE_ERROR THEN DBMS_OUTPUT.PUT_LINE('key'); END; -- prints: key
  BEGIN p(1) := 'ab'; EXCEPTION WHEN VALUE_ERROR THEN DBMS_OUTPUT.PUT_LINE('long'); END; -- prints: long
END;
/

-- case: nested tables compare and combine as multisets
DECLARE
  TYPE numbers IS TABLE OF NUMBER;
  a numbers := numbers(1, 2, 2);
  b numbers := numbers(2, 3);
  c numbers;
BEGIN
  c := a MULTISET UNION DISTINCT b;
  DBMS_OUTPUT.PUT_LINE(c.COUNT || CARDINALITY(a MULTISET EXCEPT b) || CARDINALITY(SET(a))); -- prints: 322
  IF a = numbers(2, 1, 2) AND 3 MEMBER OF b AND b IS NOT EMPTY THEN DBMS_OUTPUT.PUT_LINE('yes'); END IF; -- prints: yes
END;
/

-- case: loops walk a collection's indexes and values
DECLARE
  TYPE sparse IS TABLE OF VARCHAR2(1) INDEX BY PLS_INTEGER;
  t sparse := sparse(2 => 'a', 7 => 'b');
BEGIN
  FOR i IN INDICES OF t LOOP DBMS_OUTPUT.PUT(i); END LOOP;
  FOR v IN VALUES OF t LOOP DBMS_OUTPUT.PUT(v); END LOOP;
  FOR i, v IN PAIRS OF t LOOP DBMS_OUTPUT.PUT(i || v); END LOOP;
  DBMS_OUTPUT.NEW_LINE; -- prints: 27ab2a7b
END;
/

-- case: an object is NULL until it is constructed
CREATE TYPE point AS OBJECT (x NUMBER, y VARCHAR2(2));
/
DECLARE
  p point;
  q point;
BEGIN
  IF p IS NULL AND p.x IS NULL THEN DBMS_OUTPUT.PUT_LINE('null'); END IF; -- prints: null
  BEGIN p.x := 1; EXCEPTION WHEN ACCESS_INTO_NULL THEN DBMS_OUTPUT.PUT_LINE('no object'); END; -- prints: no object
  p := NEW point(y => 'a', x => 1);
  q := p;
  q.x := 2;
  DBMS_OUTPUT.PUT_LINE(p.x || q.x); -- prints: 12
  p := point(1, 'long'); -- raises: ORA-06502
END;
/

-- case: variables cannot outgrow the session's limit
DECLARE
  TYPE texts IS TABLE OF VARCHAR2(32767);
  t texts := texts(RPAD('x', 32767, 'x'));
BEGIN
  t.EXTEND(2000000000, 1); -- raises: ORA-04030
END;
/

-- case: a record starts from its defaults however the last one was changed
DECLARE
  TYPE numbers IS TABLE OF NUMBER INDEX BY PLS_INTEGER;
  TYPE inner_t IS RECORD (n NUMBER := 1, list numbers);
  TYPE outer_t IS RECORD (n NUMBER := 2, part inner_t);
  PROCEDURE change_whole(r IN OUT NOCOPY outer_t) IS BEGIN r.n := 9; END;
  PROCEDURE change_part(r IN OUT NOCOPY inner_t) IS BEGIN r.n := 9; END;
  PROCEDURE change_list(l IN OUT NOCOPY numbers) IS BEGIN l(1) := 9; END;
  PROCEDURE give(r OUT outer_t) IS fresh outer_t; BEGIN r := fresh; END;
  FUNCTION fresh RETURN outer_t IS r outer_t; BEGIN RETURN r; END;
  FUNCTION shown(r outer_t) RETURN VARCHAR2 IS BEGIN RETURN r.n || r.part.n || r.part.list.COUNT; END;
BEGIN
  FOR way IN 1 .. 9 LOOP
    DECLARE
      r outer_t;
      PROCEDURE change IS BEGIN r.part.n := 9; END;
    BEGIN
      DBMS_OUTPUT.PUT(shown(r) || '>');
      CASE way
        WHEN 1 THEN r.n := 9;
        WHEN 2 THEN r.part.list(1) := 9;
        WHEN 3 THEN change_whole(r);
        WHEN 4 THEN change_part(r.part);
        WHEN 5 THEN change_list(r.part.list);
        WHEN 6 THEN SELECT 9 BULK COLLECT INTO r.part.list FROM dual;
        WHEN 7 THEN give(r); r.n := 9;
        WHEN 8 THEN r := fresh; r.n := 9;
        WHEN 9 THEN change;
      END CASE;
      DBMS_OUTPUT.PUT(shown(r) || ' ');
    END;
  END LOOP;
  DBMS_OUTPUT.PUT_LINE(shown(fresh));
END;
/
-- prints: 210>910 210>211 210>910 210>290 210>211 210>211 210>910 210>910 210>290 210

-- case: an IN parameter sees changes to its variable, the first time as later
DECLARE
  TYPE counter_t IS RECORD (n NUMBER := 1);
  c counter_t;
  PROCEDURE step(seen counter_t) IS BEGIN c.n := c.n + 1; DBMS_OUTPUT.PUT(seen.n); END;
BEGIN
  step(c);
  step(c);
  DBMS_OUTPUT.NEW_LINE;
END;
/
-- prints: 23

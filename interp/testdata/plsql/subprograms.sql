-- Expectations follow the PL/SQL Language Reference.

-- case: positional, named and mixed arguments
DECLARE
  PROCEDURE p(a NUMBER, b NUMBER := 2, c NUMBER DEFAULT 3) IS BEGIN DBMS_OUTPUT.PUT_LINE(a || b || c); END;
BEGIN
  p(1);                 -- prints: 123
  p(c => 9, a => 7);    -- prints: 729
  p(4, c => 6);         -- prints: 426
  p(4, NULL);           -- prints: 43
END;
/

-- case: calls are checked
CREATE PROCEDURE p(a NUMBER, b OUT NUMBER) IS BEGIN b := a; END;
/
EXEC p(1) -- raises: PLS-00306
EXEC p(1, 2) -- raises: PLS-00363
DECLARE n NUMBER; BEGIN p(a => 1, n); END;
/
-- raises: PLS-00312
DECLARE n NUMBER; BEGIN n := p(1, n); END;
/
-- raises: PLS-00222
EXEC SYSDATE -- raises: PLS-00221

-- case: OUT starts as NULL, and is copied back only on success
DECLARE
  a NUMBER := 1;
  b NUMBER := 1;
  PROCEDURE p(x OUT NUMBER, y IN OUT NUMBER, fail BOOLEAN) IS
  BEGIN
    x := NVL(x, 10) + 1;
    y := y + 1;
    IF fail THEN RAISE VALUE_ERROR; END IF;
  END;
BEGIN
  BEGIN p(a, b, TRUE); EXCEPTION WHEN VALUE_ERROR THEN NULL; END;
  DBMS_OUTPUT.PUT_LINE(a || ' ' || b); -- prints: 1 1
  p(a, b, FALSE);
  DBMS_OUTPUT.PUT_LINE(a || ' ' || b); -- prints: 11 2
END;
/

-- case: an OUT value must fit the caller's variable
DECLARE
  s VARCHAR2(2);
  PROCEDURE p(x OUT VARCHAR2) IS BEGIN x := 'long'; END;
BEGIN
  p(s);
EXCEPTION WHEN VALUE_ERROR THEN DBMS_OUTPUT.PUT_LINE('too long'); -- prints: too long
END;
/

-- case: overloads are chosen by type and by name
DECLARE
  FUNCTION f(n NUMBER) RETURN VARCHAR2 IS BEGIN RETURN 'number'; END;
  FUNCTION f(s VARCHAR2) RETURN VARCHAR2 IS BEGIN RETURN 'text'; END;
  FUNCTION f(d DATE) RETURN VARCHAR2 IS BEGIN RETURN 'date'; END;
  FUNCTION f RETURN VARCHAR2 IS BEGIN RETURN 'none'; END;
BEGIN
  DBMS_OUTPUT.PUT_LINE(f(1) || f('1') || f(SYSDATE) || f || f() || f(s => NULL)); -- prints: numbertextdatenonenonetext
END;
/
DECLARE
  PROCEDURE p(n NUMBER) IS BEGIN NULL; END;
  PROCEDURE p(s VARCHAR2) IS BEGIN NULL; END;
BEGIN
  p(NULL); -- raises: PLS-00307
END;
/

-- case: recursion, forward declarations and enclosing variables
DECLARE
  calls NUMBER := 0;
  FUNCTION is_odd(n NUMBER) RETURN BOOLEAN;
  FUNCTION is_even(n NUMBER) RETURN BOOLEAN IS
    PROCEDURE count_call IS BEGIN calls := calls + is_even.n * 0 + 1; END;
  BEGIN
    count_call;
    RETURN n = 0 OR is_odd(n - 1);
  END;
  FUNCTION is_odd(n NUMBER) RETURN BOOLEAN IS BEGIN RETURN n <> 0 AND is_even(n - 1); END;
BEGIN
  IF is_even(10) THEN DBMS_OUTPUT.PUT_LINE(calls); END IF; -- prints: 6
END;
/

-- case: a default is computed at each call
DECLARE
  n NUMBER := 1;
  PROCEDURE p(x NUMBER := n * 10) IS BEGIN DBMS_OUTPUT.PUT_LINE(x); END;
BEGIN
  p;      -- prints: 10
  n := 2;
  p;      -- prints: 20
END;
/

-- case: a function must return a value
DECLARE
  FUNCTION f RETURN NUMBER IS BEGIN NULL; END;
BEGIN
  DBMS_OUTPUT.PUT_LINE(f);
END;
/
-- raises: ORA-06503

-- case: endless recursion is refused
DECLARE
  FUNCTION f(n NUMBER) RETURN NUMBER IS BEGIN RETURN f(n + 1); END;
BEGIN
  DBMS_OUTPUT.PUT_LINE(f(1));
END;
/
-- raises: ORA-00036

-- case: endless recursion through dynamic SQL and queries is refused
CREATE PROCEDURE p IS BEGIN EXECUTE IMMEDIATE 'BEGIN p; END;'; END;
/
EXEC p -- raises: ORA-00036
CREATE FUNCTION f RETURN NUMBER IS n NUMBER; BEGIN SELECT f INTO n FROM dual; RETURN n; END;
/
SELECT f FROM dual; -- raises: ORA-00036

-- case: SQL can call a package's public function, but not a private or a local one
DECLARE
  n NUMBER;
  FUNCTION one RETURN NUMBER IS BEGIN RETURN 1; END;
BEGIN
  SELECT one INTO n FROM dual; -- raises: PLS-00231 function 'ONE' may not be used in SQL
END;
/
CREATE PACKAGE p AS FUNCTION shown RETURN NUMBER; PROCEDURE run; END;
/
CREATE PACKAGE BODY p AS
  FUNCTION hidden RETURN NUMBER IS BEGIN RETURN 1; END;
  FUNCTION shown RETURN NUMBER IS BEGIN RETURN hidden + 1; END;
  PROCEDURE run IS n NUMBER; BEGIN SELECT shown INTO n FROM dual; DBMS_OUTPUT.PUT_LINE(n); END;
END;
/
EXEC p.run -- prints: 2
CREATE OR REPLACE PACKAGE BODY p AS
  FUNCTION hidden RETURN NUMBER IS BEGIN RETURN 1; END;
  FUNCTION shown RETURN NUMBER IS BEGIN RETURN 2; END;
  PROCEDURE run IS n NUMBER; BEGIN SELECT hidden() INTO n FROM dual; END;
END;
/
-- raises: PLS-00231

-- case: dynamic SQL takes no semicolon, which a block and a unit need
EXEC EXECUTE IMMEDIATE 'CREATE TABLE ended (n NUMBER);' -- raises: ORA-00911
EXEC EXECUTE IMMEDIATE 'COMMIT; /* done */' -- raises: ORA-00911
EXEC DBMS_SQL.PARSE(DBMS_SQL.OPEN_CURSOR, 'SELECT 1 FROM dual;', DBMS_SQL.NATIVE) -- raises: ORA-00911
EXEC EXECUTE IMMEDIATE 'COMMIT /* done; */'
EXEC EXECUTE IMMEDIATE 'CREATE TYPE ended_t AS OBJECT (n NUMBER);'
EXEC EXECUTE IMMEDIATE 'BEGIN DBMS_OUTPUT.PUT_LINE(ended_t(1).n); END;' -- prints: 1

GRANT CONNECT, RESOURCE TO own, ann IDENTIFIED BY o, a;
CREATE TABLE own.t AS SELECT 'own''s' s FROM dual;
CREATE TABLE ann.t AS SELECT 'ann''s' s FROM dual;

-- case: a definer's rights unit has its owner's names and rights
CONNECT own/o
CREATE FUNCTION peek RETURN VARCHAR2 IS
  static_s t.s%TYPE; dynamic_s t.s%TYPE;
BEGIN
  SELECT s INTO static_s FROM t;
  EXECUTE IMMEDIATE 'SELECT s FROM t' INTO dynamic_s;
  RETURN static_s || ' ' || dynamic_s || ' ' || USER || ' ' || SYS_CONTEXT('USERENV', 'CURRENT_USER');
END;
/
CONNECT ann/a
EXEC DBMS_OUTPUT.PUT_LINE(own.peek) -- raises: PLS-00201
CONNECT own/o
GRANT EXECUTE ON peek TO ann;
CONNECT ann/a
SELECT own.peek, s FROM t; -- prints: own's own's ANN OWN|ann's

-- case: an invoker's rights unit has its caller's
CONNECT own/o
CREATE FUNCTION peek RETURN VARCHAR2 AUTHID CURRENT_USER IS
  static_s t.s%TYPE; dynamic_s t.s%TYPE;
BEGIN
  SELECT s INTO static_s FROM t;
  EXECUTE IMMEDIATE 'SELECT s FROM t' INTO dynamic_s;
  RETURN static_s || ' ' || dynamic_s || ' ' || SYS_CONTEXT('USERENV', 'CURRENT_USER');
END;
/
CREATE FUNCTION through_owner RETURN VARCHAR2 IS BEGIN RETURN peek; END;
/
CREATE PROCEDURE wipe AUTHID CURRENT_USER IS BEGIN DELETE FROM own.t; END;
/
GRANT EXECUTE ON peek TO ann;
GRANT EXECUTE ON through_owner TO ann;
GRANT EXECUTE ON wipe TO ann;
CONNECT ann/a
EXEC DBMS_OUTPUT.PUT_LINE(own.peek) -- prints: ann's ann's ANN
EXEC DBMS_OUTPUT.PUT_LINE(own.through_owner) -- prints: own's own's OWN
EXEC own.wipe -- raises: ORA-00942

-- case: roles are off in a definer's rights unit and on in an invoker's
CONNECT own/o
CREATE PROCEDURE as_definer IS BEGIN EXECUTE IMMEDIATE 'CREATE TABLE made (n NUMBER)'; END;
/
CREATE PROCEDURE as_invoker AUTHID CURRENT_USER IS BEGIN EXECUTE IMMEDIATE 'CREATE TABLE made (n NUMBER)'; END;
/
CREATE PROCEDURE switch_on IS BEGIN EXECUTE IMMEDIATE 'SET ROLE ALL'; END;
/
EXEC as_definer -- raises: ORA-01031 no role is enabled
EXEC switch_on -- raises: ORA-06565
EXEC as_invoker

-- case: the owner's rights end with the call, even one that fails
CREATE PROCEDURE own.fail IS BEGIN RAISE NO_DATA_FOUND; END;
/
GRANT EXECUTE ON own.fail TO ann;
CONNECT ann/a
BEGIN
  own.fail;
EXCEPTION WHEN NO_DATA_FOUND THEN
  EXECUTE IMMEDIATE 'DELETE FROM own.t'; -- raises: ORA-00942
END;
/

-- case: a unit is invalid while its owner lacks a grant
GRANT SELECT ON ann.t TO own;
CREATE FUNCTION own.rows_of_ann RETURN NUMBER IS n NUMBER; BEGIN SELECT COUNT(*) INTO n FROM ann.t; RETURN n; END;
/
REVOKE SELECT ON ann.t FROM own;
SELECT status FROM dba_objects WHERE object_name = 'ROWS_OF_ANN'; -- prints: INVALID
EXEC DBMS_OUTPUT.PUT_LINE(own.rows_of_ann) -- raises: PLS-00905
GRANT SELECT ON ann.t TO own;
EXEC DBMS_OUTPUT.PUT_LINE(own.rows_of_ann) -- prints: 1

-- case: a trigger has its owner's rights
CONNECT own/o
CREATE TABLE trail (who VARCHAR2(30));
CREATE TRIGGER noted AFTER INSERT ON t BEGIN INSERT INTO trail VALUES (USER); END;
/
GRANT INSERT ON t TO ann;
CONNECT ann/a
INSERT INTO own.t VALUES ('x');
CONNECT own/o
SELECT who FROM trail; -- prints: ANN

-- case: a cursor that a definer opens keeps its rights
CREATE FUNCTION own.all_rows RETURN SYS_REFCURSOR IS c SYS_REFCURSOR;
BEGIN
  OPEN c FOR SELECT s FROM t;
  RETURN c;
END;
/
GRANT EXECUTE ON own.all_rows TO ann;
CONNECT ann/a
DECLARE
  c SYS_REFCURSOR := own.all_rows; s VARCHAR2(10);
BEGIN
  FETCH c INTO s;
  DBMS_OUTPUT.PUT_LINE(s); -- prints: own's
END;
/

-- case: CURRENT_SCHEMA changes names and not rights
CONNECT ann/a
SELECT s FROM t; -- prints: ann's
ALTER SESSION SET CURRENT_SCHEMA = own;
SELECT s FROM t; -- raises: ORA-00942
CREATE TABLE u (n NUMBER); -- raises: ORA-01031
ALTER SESSION SET CURRENT_SCHEMA = nobody; -- raises: ORA-01435
CONNECT system/any
ALTER SESSION SET CURRENT_SCHEMA = own;
CREATE TABLE u (n NUMBER);
SELECT s, USER, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM t; -- prints: own's|SYSTEM|OWN
SELECT owner FROM dba_tables WHERE table_name = 'U'; -- prints: OWN

-- case: a user who has no role is not told that roles are off
CREATE USER bare IDENTIFIED BY pw;
GRANT CREATE SESSION TO bare;
CONNECT bare/pw
CREATE TABLE mine (n NUMBER); -- raises: ORA-01031 BARE needs CREATE TABLE.

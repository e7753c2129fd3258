-- Expectations follow the PL/SQL Language Reference.
CREATE TABLE t (id NUMBER PRIMARY KEY, name VARCHAR2(10) NOT NULL);

-- case: triggers fire in order around each row
CREATE TRIGGER before_all BEFORE INSERT ON t BEGIN DBMS_OUTPUT.PUT('('); END;
/
CREATE TRIGGER after_all AFTER INSERT ON t BEGIN DBMS_OUTPUT.PUT_LINE(')'); END;
/
CREATE TRIGGER after_each AFTER INSERT ON t FOR EACH ROW BEGIN DBMS_OUTPUT.PUT(:NEW.name); END;
/
CREATE TRIGGER before_each BEFORE INSERT ON t FOR EACH ROW BEGIN :NEW.name := 'n' || :NEW.id; END;
/
INSERT INTO t (id) SELECT LEVEL FROM dual CONNECT BY LEVEL <= 2; -- prints: (n1n2)
-- reopen
INSERT INTO t (id) SELECT id FROM t WHERE id > 9; -- prints: ()

-- case: predicates, REFERENCING, WHEN and UPDATE OF
CREATE TRIGGER changes AFTER INSERT OR UPDATE OF name OR DELETE ON t
REFERENCING OLD AS o NEW AS n FOR EACH ROW WHEN (NVL(n.id, o.id) > 1)
BEGIN
  DBMS_OUTPUT.PUT_LINE(CASE WHEN INSERTING THEN 'I' WHEN UPDATING('name') THEN 'U' WHEN DELETING THEN 'D' END || :o.name || '>' || :n.name);
END;
/
INSERT INTO t VALUES (1, 'a');
INSERT INTO t VALUES (2, 'b'); -- prints: I>b
UPDATE t SET name = 'c'; -- prints: Ub>c
UPDATE t SET id = id * 1;
ALTER TRIGGER changes DISABLE;
UPDATE t SET name = 'd';
ALTER TABLE t ENABLE ALL TRIGGERS;
DELETE FROM t; -- prints: Dd>

-- case: a trigger that fails undoes the statement and what earlier rows did
CREATE TABLE audit_log (id NUMBER);
CREATE TRIGGER guard BEFORE INSERT ON t FOR EACH ROW
BEGIN
  INSERT INTO audit_log VALUES (:NEW.id);
  IF :NEW.id = 2 THEN RAISE_APPLICATION_ERROR(-20001, 'no'); END IF;
END;
/
INSERT INTO t SELECT LEVEL, 'x' FROM dual CONNECT BY LEVEL <= 2; -- raises: ORA-20001 ORA-04088
SELECT (SELECT COUNT(*) FROM t) + (SELECT COUNT(*) FROM audit_log) FROM dual; -- prints: 0

-- case: a trigger may not commit, or read the table that is changing
CREATE TRIGGER commits AFTER INSERT ON t FOR EACH ROW BEGIN COMMIT; END;
/
INSERT INTO t VALUES (1, 'a'); -- raises: ORA-04092
DROP TRIGGER commits;
INSERT INTO t VALUES (1, 'a');
CREATE TRIGGER reads AFTER UPDATE ON t FOR EACH ROW DECLARE n NUMBER; BEGIN SELECT COUNT(*) INTO n FROM t; END;
/
UPDATE t SET name = 'b'; -- raises: ORA-04091

-- case: an invalid trigger stops the statements that would fire it
CREATE TRIGGER bad BEFORE DELETE ON t FOR EACH ROW BEGIN missing(:OLD.id); END;
/
-- raises: PLS-00201
INSERT INTO t VALUES (1, 'a');
DELETE FROM t; -- raises: ORA-04098
CREATE PROCEDURE missing(n NUMBER) IS BEGIN DBMS_OUTPUT.PUT_LINE(n); END;
/
DELETE FROM t; -- prints: 1

-- case: :OLD and :NEW are checked when the trigger is made
CREATE TRIGGER a AFTER INSERT ON t BEGIN DBMS_OUTPUT.PUT_LINE(:NEW.id); END;
/
-- raises: ORA-04082
CREATE TRIGGER b AFTER INSERT ON t FOR EACH ROW BEGIN :NEW.id := 1; END;
/
-- raises: ORA-04084
CREATE TRIGGER c AFTER INSERT ON t FOR EACH ROW BEGIN DBMS_OUTPUT.PUT_LINE(:NEW.missing); END;
/
-- raises: PLS-00049 bad bind variable 'NEW.MISSING'
CREATE TRIGGER d AFTER DELETE ON t FOR EACH ROW BEGIN INSERT INTO t (id) VALUES (:OLD.missing); END;
/
-- raises: PLS-00049 bad bind variable 'OLD.MISSING'
CREATE TRIGGER e BEFORE UPDATE ON t FOR EACH ROW BEGIN :NEW.missing := 1; undeclared; END;
/
-- raises: PLS-00049
SELECT SUBSTR(text, 1, 9) FROM user_errors WHERE name = 'E' ORDER BY sequence;
-- prints: PLS-00049
-- prints: PLS-00201

-- case: INSTEAD OF makes a view writable, and CALL can be a trigger's body
CREATE PROCEDURE add_row(n NUMBER) IS BEGIN INSERT INTO t VALUES (n, 'by view'); END;
/
CREATE VIEW highest AS SELECT MAX(id) AS id FROM t;
CREATE TRIGGER instead INSTEAD OF INSERT ON highest CALL add_row(:NEW.id)
/
INSERT INTO highest VALUES (7);
SELECT * FROM t; -- prints: 7|by view

-- case: the sections of a compound trigger share variables for one statement
CREATE TRIGGER tally FOR INSERT OR UPDATE ON t WHEN (NEW.id < 3) COMPOUND TRIGGER
  TYPE id_list IS TABLE OF t.id%TYPE;
  seen id_list := id_list();
  PROCEDURE note(id NUMBER) IS BEGIN seen.EXTEND; seen(seen.LAST) := id; END;
  BEFORE STATEMENT IS BEGIN DBMS_OUTPUT.PUT(CASE WHEN INSERTING THEN 'I' ELSE 'U' END); END BEFORE STATEMENT;
  BEFORE EACH ROW IS BEGIN :NEW.name := UPPER(:NEW.name); END BEFORE EACH ROW;
  AFTER EACH ROW IS BEGIN note(:NEW.id); END AFTER EACH ROW;
  AFTER STATEMENT IS
    n NUMBER;
  BEGIN
    SELECT COUNT(*) INTO n FROM t;
    DBMS_OUTPUT.PUT_LINE(seen.COUNT || ' of ' || n);
  END AFTER STATEMENT;
END tally;
INSERT INTO t SELECT LEVEL, 'a' FROM dual CONNECT BY LEVEL <= 3; -- prints: I2 of 3
SELECT LISTAGG(name) WITHIN GROUP (ORDER BY id) FROM t; -- prints: AAa
COMMIT;
-- reopen
UPDATE t SET name = 'b' WHERE id = 1; -- prints: U1 of 3
DELETE FROM t;
SELECT trigger_type FROM user_triggers; -- prints: COMPOUND

-- case: a statement that a compound trigger runs has variables of its own
CREATE TRIGGER echoes FOR INSERT ON t COMPOUND TRIGGER
  latest NUMBER;
  AFTER EACH ROW IS BEGIN latest := :NEW.id; END AFTER EACH ROW;
  AFTER STATEMENT IS
  BEGIN
    IF latest = 1 THEN INSERT INTO t VALUES (2, 'echo'); END IF;
    DBMS_OUTPUT.PUT_LINE(latest);
  END AFTER STATEMENT;
END;
/
INSERT INTO t VALUES (1, 'call');
-- prints: 2
-- prints: 1

-- case: a compound trigger on a view runs instead of the change
CREATE VIEW highest AS SELECT MAX(id) id FROM t;
CREATE TRIGGER misplaced FOR INSERT ON t COMPOUND TRIGGER INSTEAD OF EACH ROW IS BEGIN NULL; END INSTEAD OF EACH ROW; END;
/
-- raises: ORA-25002
CREATE TRIGGER numbers FOR INSERT ON highest COMPOUND TRIGGER
  n NUMBER := 0;
  INSTEAD OF EACH ROW IS BEGIN n := n + 1; INSERT INTO t VALUES (:NEW.id, 'row ' || n); END INSTEAD OF EACH ROW;
END;
/
INSERT INTO highest SELECT LEVEL * 5 FROM dual CONNECT BY LEVEL <= 2;
SELECT name FROM t WHERE id = 10; -- prints: row 2

-- case: only a trigger on rows takes WHEN
CREATE TRIGGER picky BEFORE INSERT ON t WHEN (NEW.id > 1) BEGIN NULL; END;
/
-- raises: ORA-04077

-- case: a trigger goes with its table
CREATE TRIGGER noop BEFORE INSERT ON t BEGIN NULL; END;
/
DROP TABLE t;
DROP TRIGGER noop; -- raises: ORA-04080
